#include "suites/user/device_argument.hpp"

#include <fmt/format.h>

#include "fixtures/api/checked.hpp"
#include "fixtures/device/contexts.hpp"
#include "fixtures/device/image_formats.hpp"
#include "fixtures/journal/journal.hpp"
#include "fixtures/kernel/launch.hpp"

namespace clgate::user {
namespace {

// Guards are as wide as the device's alignment, which is far less.
constexpr uint64_t kRoomForGuards = 1 << 16;

cl_image_format formatOf(const Argument& image) { return {image.type.channelOrder, image.type.channelType}; }

// Where the driver does not tell how kernels use an image, the case does.
cl_mem_flags accessOf(const Argument& image, const Parameter& use) {
  const bool isTold = use.readsImage || use.writesImage;
  const bool reads = isTold ? use.readsImage : image.initial.isGiven();
  const bool writes = isTold ? use.writesImage : image.isChecked();
  if (reads == writes) return CL_MEM_READ_WRITE;
  return reads ? CL_MEM_READ_ONLY : CL_MEM_WRITE_ONLY;
}

std::array<size_t, 3> regionOf(const Argument& image) {
  std::array<size_t, 3> region{1, 1, 1};
  std::ranges::copy(image.size, region.begin());
  return region;
}

cl::Memory madeImage(const Argument& image, const Parameter& use, const Bytes& initial) {
  const cl_image_desc description = image.image.description(regionOf(image));
  const cl_image_format format = formatOf(image);
  return cl::Memory(must(clCreateImage(context()(), accessOf(image, use) | CL_MEM_COPY_HOST_PTR, &format,
                                       &description, const_cast<char*>(initial.data()), nullptr)),
                    false);
}

}  // namespace

void requireMemory(const char* limit, uint64_t bytes) {
  const auto& memory = device().record.capabilities.memory;
  if (memory.contains(limit) && memory.at(limit) < bytes) unsupported(fmt::format("{} of {}", limit, bytes));
}

void requireType(const Argument& argument) {
  const Scalar& scalar = argument.type.scalar;
  // Every device can load and store halves.
  if (*scalar.needs != '\0' && (scalar != kHalf || argument.kind == Kind::scalar)) require(scalar.needs);
  if (argument.kind == Kind::sampler || argument.kind == Kind::image) require("images");
}

void requireRoom(const Argument& argument, const Parameter& use) {
  if (argument.kind == Kind::scalar) requireLimit("argument_bytes", argument.bytes());
  if (argument.kind == Kind::local) requireLimit("local_memory_bytes", argument.bytes());
  if (argument.isMemory()) requireMemory("allocation_bytes", argument.bytes() + kRoomForGuards);
  if (use.isConstant) requireMemory("constant_buffer_bytes", argument.bytes());
  if (argument.kind != Kind::image) return;
  requireVersion(120);
  for (size_t axis = 0; axis < argument.size.size(); ++axis)
    requireLimit(argument.image.limits[axis], argument.size[axis]);
  requireFormat(formatOf(argument), argument.image.code, accessOf(argument, use));
}

DeviceArgument::DeviceArgument(const Argument& argument, const Parameter& use, const Bytes& initial)
    : argument_(argument) {
  if (argument.kind == Kind::scalar) value_ = initial;
  if (argument.kind == Kind::buffer) buffer_.emplace(std::as_bytes(std::span(initial)));
  if (argument.kind == Kind::image) image_ = madeImage(argument, use, initial);
  if (argument.kind == Kind::sampler)
    sampler_ = sampler(argument.addressing, argument.filter, argument.normalized);
}

cl_int DeviceArgument::passTo(cl_kernel kernel, cl_uint index) const {
  if (argument_.kind == Kind::local) return clSetKernelArg(kernel, index, argument_.bytes(), nullptr);
  if (argument_.kind == Kind::scalar) return clSetKernelArg(kernel, index, value_.size(), value_.data());
  if (argument_.kind == Kind::sampler) return clSetKernelArg(kernel, index, sizeof(void*), &sampler_());
  return clSetKernelArg(kernel, index, sizeof(void*), buffer_ ? &buffer_->buffer()() : &image_());
}

Bytes DeviceArgument::read(const std::string& owner) const {
  Bytes contents(argument_.bytes(), '\0');
  if (buffer_) {
    buffer_->read(std::as_writable_bytes(std::span(contents)), owner);
  } else {
    const std::array<size_t, 3> origin{};
    must(clEnqueueReadImage(queue()(), image_(), CL_TRUE, origin.data(), regionOf(argument_).data(), 0, 0,
                            contents.data(), 0, nullptr, nullptr));
  }
  return contents;
}

}  // namespace clgate::user
