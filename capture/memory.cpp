#include "capture/memory.hpp"

#include <atomic>

#include "capture/registry.hpp"
#include "core/values/pixel_format.hpp"

namespace clgate::capture {
namespace {

using casefile::Kind;

auto& objects() { return Registry<const void*, Object>::instance(); }
auto& allocations() { return Registry<uintptr_t, Object>::instance(); }

uint64_t newStore() {
  static std::atomic<uint64_t> last = 0;
  return ++last;
}

void describeImage(const Table& next, cl_mem_object_type type, Object& made) {
  casefile::Argument& shape = made.shape;
  const auto* known = std::ranges::find(kDistinctImageTypes, type, &ImageType::code);
  if (known == kDistinctImageTypes.end()) throw std::runtime_error("a case cannot hold a pipe");
  const auto side = [&](cl_image_info which) {
    return query<size_t>(next.clGetImageInfo, made.handle, which);
  };
  shape.kind = Kind::image;
  shape.image = *known;
  shape.size = {side(CL_IMAGE_WIDTH), side(CL_IMAGE_HEIGHT), side(CL_IMAGE_DEPTH)};
  shape.size.resize(known->axes);
  if (known->isArray()) shape.size.back() = side(CL_IMAGE_ARRAY_SIZE);
  shape.count = NdRange{shape.size}.items();
  const std::string format =
      formatName(query<cl_image_format>(next.clGetImageInfo, made.handle, CL_IMAGE_FORMAT));
  try {
    shape.type = casefile::parseImageFormat(format);
  } catch (const std::invalid_argument&) {
    throw std::runtime_error("a case cannot hold an image of the format " + format);
  }
}

// `parent` is null, or the object whose memory it uses.
void noteMemory(const Table& next, cl_mem handle, cl_mem parent = nullptr, size_t origin = 0) {
  Object made{.handle = handle, .store = newStore(), .origin = origin, .isWhole = parent == nullptr};
  const auto flags = query<cl_mem_flags>(next.clGetMemObjectInfo, handle, CL_MEM_FLAGS);
  made.hostMayRead = (flags & (CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_WRITE_ONLY)) == 0;
  if (const auto whole = objects().find(parent)) {
    made.store = whole->store;
    made.origin += whole->origin;
    made.hostMayRead = made.hostMayRead && whole->hostMayRead;
  }
  try {
    const auto type = query<cl_mem_object_type>(next.clGetMemObjectInfo, handle, CL_MEM_TYPE);
    made.shape.count = query<size_t>(next.clGetMemObjectInfo, handle, CL_MEM_SIZE);
    if (type != CL_MEM_OBJECT_BUFFER) describeImage(next, type, made);
  } catch (const std::runtime_error& error) {
    made.obstacle = error.what();
  }
  objects().put(handle, made);
}

void noteImage(const Table& next, cl_mem handle, const cl_image_desc& description) {
  noteMemory(next, handle, description.buffer);
  if (description.num_mip_levels > 1)
    objects().put(handle, {.obstacle = "a case cannot hold an image with mipmaps"});
}

void noteSampler(const Table& next, cl_sampler handle) {
  const auto setting = [&](cl_sampler_info which) {
    return query<cl_uint>(next.clGetSamplerInfo, handle, which);
  };
  objects().put(handle, {.shape = {.kind = Kind::sampler,
                                   .addressing = setting(CL_SAMPLER_ADDRESSING_MODE),
                                   .filter = setting(CL_SAMPLER_FILTER_MODE),
                                   .normalized = setting(CL_SAMPLER_NORMALIZED_COORDS) != CL_FALSE}});
}

void noteAllocation(const void* address, cl_svm_mem_flags flags, size_t bytes) {
  const auto start = reinterpret_cast<uintptr_t>(address);
  const auto grain =
      (flags & CL_MEM_SVM_FINE_GRAIN_BUFFER) != 0 ? casefile::Svm::fine : casefile::Svm::coarse;
  allocations().with([&](auto& all) {
    all.erase(all.lower_bound(start), all.lower_bound(start + bytes));
    all[start] = {.shape = {.count = bytes, .svm = grain},
                  .base = static_cast<const std::byte*>(address),
                  .store = newStore()};
  });
}

void forgetAllocation(const void* address) {
  allocations().with([&](auto& all) { all.erase(reinterpret_cast<uintptr_t>(address)); });
}

const Object* findAround(const std::map<uintptr_t, Object>& all, uintptr_t address) {
  auto found = all.upper_bound(address);
  if (found == all.begin()) return nullptr;
  --found;
  return address - found->first < found->second.shape.count ? &found->second : nullptr;
}

template <auto Entry>
Hook creatingWhole() {
  return after<Entry>([](const Table& next, cl_mem made, auto...) { noteMemory(next, made); });
}

}  // namespace

std::optional<Object> objectNamedBy(const std::string& bytes) {
  const void* handle = nullptr;
  if (bytes.size() != sizeof handle) return std::nullopt;
  std::memcpy(&handle, bytes.data(), sizeof handle);
  auto found = objects().find(handle);
  return found && found->holds > 0 ? found : std::nullopt;
}

void noteHolds(const void* handle, int change) {
  objects().with([&](auto& all) {
    if (const auto found = all.find(handle); found != all.end()) found->second.holds += change;
  });
}

std::optional<Object> allocationAround(const void* address) {
  return allocations().with([&](const auto& all) {
    const Object* found = findAround(all, reinterpret_cast<uintptr_t>(address));
    return found == nullptr ? std::nullopt : std::optional(*found);
  });
}

bool holdsSvmAddress(std::string_view bytes) {
  return allocations().with([&](const auto& all) {
    for (size_t at = 0; !all.empty() && at + sizeof(uintptr_t) <= bytes.size(); at += sizeof(uintptr_t)) {
      uintptr_t word = 0;
      std::memcpy(&word, &bytes[at], sizeof word);
      if (findAround(all, word) != nullptr) return true;
    }
    return false;
  });
}

Hooks memoryHooks() {
  return {
      creatingWhole<&Table::clCreateBuffer>(),
      creatingWhole<&Table::clCreateBufferWithProperties>(),
      creatingWhole<&Table::clCreateImage2D>(),
      creatingWhole<&Table::clCreateImage3D>(),
      creatingWhole<&Table::clCreatePipe>(),
      creatingWhole<&Table::clCreateFromGLBuffer>(),
      creatingWhole<&Table::clCreateFromGLTexture>(),
      creatingWhole<&Table::clCreateFromGLRenderbuffer>(),
      after<&Table::clCreateSubBuffer>([](const Table& next, cl_mem made, cl_mem parent, cl_mem_flags,
                                          cl_buffer_create_type, const void* region, cl_int*) {
        noteMemory(next, made, parent, static_cast<const cl_buffer_region*>(region)->origin);
      }),
      after<&Table::clCreateImage>([](const Table& next, cl_mem made, cl_context, cl_mem_flags,
                                      const cl_image_format*, const cl_image_desc* description,
                                      auto...) { noteImage(next, made, *description); }),
      after<&Table::clCreateImageWithProperties>([](const Table& next, cl_mem made, cl_context,
                                                    const cl_mem_properties*, cl_mem_flags,
                                                    const cl_image_format*, const cl_image_desc* description,
                                                    auto...) { noteImage(next, made, *description); }),
      before<&Table::clRetainMemObject>([](cl_mem held) { noteHolds(held, 1); }),
      before<&Table::clRetainSampler>([](cl_sampler held) { noteHolds(held, 1); }),
      before<&Table::clReleaseSampler>([](cl_sampler held) { noteHolds(held, -1); }),
      after<&Table::clCreateSampler>(
          [](const Table& next, cl_sampler made, auto...) { noteSampler(next, made); }),
      after<&Table::clCreateSamplerWithProperties>(
          [](const Table& next, cl_sampler made, auto...) { noteSampler(next, made); }),
      after<&Table::clSVMAlloc>([](const Table&, void* made, cl_context, cl_svm_mem_flags flags, size_t bytes,
                                   cl_uint) { noteAllocation(made, flags, bytes); }),
      before<&Table::clSVMFree>([](cl_context, void* address) { forgetAllocation(address); }),
      after<&Table::clEnqueueSVMFree>([](const Table&, cl_int, cl_command_queue, cl_uint count,
                                         void** addresses,
                                         auto...) { std::for_each_n(addresses, count, forgetAllocation); }),
  };
}

}  // namespace clgate::capture
