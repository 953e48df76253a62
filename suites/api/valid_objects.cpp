#include "suites/api/valid_objects.hpp"

#include "fixtures/api/checked.hpp"
#include "fixtures/case/case.hpp"
#include "fixtures/device/contexts.hpp"
#include "fixtures/device/image_formats.hpp"
#include "fixtures/device/neighbours.hpp"
#include "fixtures/journal/journal.hpp"
#include "fixtures/kernel/build.hpp"
#include "fixtures/kernel/program.hpp"
#include "fixtures/trace/trace.hpp"

namespace clgate::api_cases {

void requireAbsent(const std::string& capability) {
  if (device().has(capability)) unsupported("the lack of " + capability);
  trace::assumeCapability(capability, false);
}

void requireAtMost(int version) {
  if (std::max(device().version, device().platformVersion) > version) {
    unsupported(fmt::format("the lack of an OpenCL newer than {}", versionText(version)));
  }
  trace::assumeVersion(0, version);
}

template <class Handle>
Handle ValidObjects::own(Handle made, cl_int (*release)(Handle)) {
  must(made);
  releases_.emplace_back([=] { release(made); });
  return made;
}

ValidObjects::ValidObjects(ContextKind contextKind) : device(clgate::device().id), contextKind_(contextKind) {
  if (contextKind == ContextKind::withoutSecondDevice || contextKind == ContextKind::withSecondDevice)
    findSecondDevice();
  if (contextKind == ContextKind::shared) {
    useContext(clgate::context());
  } else if (contextKind == ContextKind::withSecondDevice) {
    useContext(newContext({device, secondDevice}));
  } else {
    useContext(newContext({device}));
  }
}

ValidObjects::ValidObjects(const cl::Context& owner) : device(clgate::device().id) { useContext(owner); }

void ValidObjects::useContext(const cl::Context& owner) {
  releases_.emplace_back([kept = owner]() mutable { kept = cl::Context(); });
  context = context_ = owner();
  device_ = device;
  queue = queue_ = hostQueue(device);
}

void ValidObjects::findSecondDevice() {
  if (const auto others = neighbours(); !others.empty()) {
    secondDevice = others.front();
    return;
  }
  if (!clgate::device().has("sub_devices") || !offersPartition(CL_DEVICE_PARTITION_BY_COUNTS)) {
    unsupported("sub-devices, and its platform has no other device");
  }
  const std::array<cl_device_partition_property, 5> two{CL_DEVICE_PARTITION_BY_COUNTS, 1, 1};
  std::array<cl_device_id, 2> made{};
  must(clCreateSubDevices(device, two.data(), made.size(), made.data(), nullptr));
  // Never released: PoCL 3.1 then corrupts its memory, and a later case crashes.
  device = made[0];
  secondDevice = made[1];
}

ValidObjects::~ValidObjects() {
  // The specification leaves open what calls return once an event has failed.
  std::optional<UncheckedCalls> unchecked;
  if (contextIsSpoiled_ || contextKind_ == ContextKind::withFailedEvent) unchecked.emplace();
  finishCommands(true);
  other_.reset();
  for (; !releases_.empty(); releases_.pop_back()) releases_.back()();
  if (contextIsSpoiled_) releaseShared();
}

void ValidObjects::finishCommands(bool refused) {
  const UncheckedCalls unchecked;
  if (holdBackEvent_ != nullptr && !refused) {
    contextIsSpoiled_ = true;
    clSetUserEventStatus(holdBackEvent_, -1);
  }
  holdBackEvent_ = nullptr;
  for (cl_event event : std::exchange(openEvents_, {})) {
    if (query<cl_int>(clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS) > CL_COMPLETE) {
      clSetUserEventStatus(event, CL_COMPLETE);
    }
  }
  for (const auto& step : std::exchange(undo, {})) {
    if (!contextIsSpoiled_) step();
  }
  if (other_) other_->finishCommands(refused);
  for (cl_command_queue each : queues_) clFinish(each);
}

void ValidObjects::expectUnchanged(const std::string& function) {
  if (contextKind_ == ContextKind::withFailedEvent) return;
  for (const Watched& memory : watched_) {
    std::vector<cl_uchar> now(memory.expected.size());
    memory.read(now.data());
    const auto [is, was] = std::ranges::mismatch(now, memory.expected);
    if (is == now.end()) continue;
    trace::rejectValues({std::as_bytes(std::span(now)), std::as_bytes(std::span(memory.expected))});
    journal::fail({.message = fmt::format("{} failed, yet changed {}: byte {} is {}, expected {}", function,
                                          memory.what, is - now.begin(), *is, *was),
                   .signature = fmt::format("{}: failed, yet changed {}", function, memory.what)});
  }
  if (other_) other_->expectUnchanged(function);
  if (const std::string effect = sideEffect ? sideEffect() : ""; !effect.empty()) {
    journal::fail(Failure::plain(fmt::format("{}: failed, yet {}", function, effect)));
  }
}

ValidObjects& ValidObjects::other() {
  if (!other_) other_ = std::make_unique<ValidObjects>(sharedContext(WhichContext::secondary));
  return *other_;
}

// Each memory has bytes of its own, so that any copy shows.
std::vector<cl_uchar> ValidObjects::freshBytes(size_t count) const {
  std::vector<cl_uchar> bytes(count);
  const size_t start = watched_.size() * 37;
  for (size_t i = 0; i < count; ++i) bytes[i] = (start + i) % 251;
  return bytes;
}

void* ValidObjects::host() {
  const auto bytes = std::make_shared<std::vector<cl_uchar>>(freshBytes(16 * kBytes));
  watched_.push_back({"host memory", *bytes, [=](cl_uchar* into) { std::ranges::copy(*bytes, into); }});
  trace::noteBlock(std::as_bytes(std::span(*bytes)));
  return bytes->data();
}

void* ValidObjects::svm() {
  require("svm");
  void* memory = clSVMAlloc(context_, CL_MEM_READ_WRITE, kBytes, 0);
  if (memory == nullptr) abandon(Failure::plain("clSVMAlloc returned NULL for a valid call"));
  releases_.emplace_back([this, memory] { clSVMFree(context_, memory); });
  const auto copy = [this](void* to, const void* from) {
    must(clEnqueueSVMMemcpy(queue_, CL_TRUE, to, from, kBytes, 0, nullptr, nullptr));
  };
  watched_.push_back({"shared virtual memory", freshBytes(kBytes), [=](cl_uchar* to) { copy(to, memory); }});
  copy(memory, watched_.back().expected.data());
  return memory;
}

// The object's flags may forbid the host to read it directly.
void ValidObjects::readThroughCopy(size_t bytes, cl_uchar* into,
                                   const std::function<cl_int(cl_mem)>& copyTo) {
  cl_mem copy = own(clCreateBuffer(context_, CL_MEM_READ_WRITE, bytes, nullptr, nullptr), clReleaseMemObject);
  must(copyTo(copy));
  must(clEnqueueReadBuffer(queue_, copy, CL_TRUE, 0, bytes, into, 0, nullptr, nullptr));
}

cl_mem ValidObjects::watchedBuffer(cl_mem_flags flags, size_t bytes) {
  auto contents = freshBytes(bytes);
  cl_mem made = own(clCreateBuffer(context_, flags | CL_MEM_COPY_HOST_PTR, bytes, contents.data(), nullptr),
                    clReleaseMemObject);
  const auto copy = [=, this](cl_mem to) {
    return clEnqueueCopyBuffer(queue_, made, to, 0, 0, bytes, 0, nullptr, nullptr);
  };
  watched_.push_back({"a buffer", contents, [=, this](cl_uchar* to) { readThroughCopy(bytes, to, copy); }});
  return made;
}

cl_mem ValidObjects::buffer(cl_mem_flags flags) {
  if (flags >= CL_MEM_HOST_WRITE_ONLY) requireVersion(120);
  return watchedBuffer(flags, kBytes);
}

cl_mem ValidObjects::innerBuffer() {
  const size_t margin = std::max(4 * kBytes, subBufferAlignment());
  return subBuffer(watchedBuffer(CL_MEM_READ_WRITE, 3 * margin), margin, kBytes);
}

cl_mem ValidObjects::subBuffer(cl_mem parent, size_t origin, size_t size) {
  const cl_buffer_region region{origin, size};
  return own(clCreateSubBuffer(parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, nullptr),
             clReleaseMemObject);
}

cl_mem ValidObjects::image(cl_mem_flags flags, cl_mem_object_type type, cl_image_format format,
                           cl_mem parent) {
  if (flags >= CL_MEM_HOST_WRITE_ONLY || type != CL_MEM_OBJECT_IMAGE2D) requireVersion(120);
  const cl_mem_flags access = flags & (CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY);
  requireFormat(format, type, access == 0 ? CL_MEM_READ_WRITE : access);
  const cl_image_desc description{type, kImageSide, kImageSide, kImageSide, kImageSide, 0, 0, 0, 0, {parent}};
  if (parent != nullptr) {
    return own(clCreateImage(context_, flags, &format, &description, nullptr, nullptr), clReleaseMemObject);
  }
  const bool solid = type == CL_MEM_OBJECT_IMAGE3D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
  const std::array<size_t, 3> region{kImageSide, kImageSide, solid ? kImageSide : 1};
  const size_t bytes = region[0] * region[1] * region[2] * 4;
  auto contents = freshBytes(bytes);
  flags |= CL_MEM_COPY_HOST_PTR;
  cl_mem made = own(
      clgate::device().version >= 120
          ? clCreateImage(context_, flags, &format, &description, contents.data(), nullptr)
          : clCreateImage2D(context_, flags, &format, kImageSide, kImageSide, 0, contents.data(), nullptr),
      clReleaseMemObject);
  const auto copy = [=, this](cl_mem to) {
    const std::array<size_t, 3> origin{};
    return clEnqueueCopyImageToBuffer(queue_, made, to, origin.data(), region.data(), 0, 0, nullptr, nullptr);
  };
  watched_.push_back({"an image", contents, [=, this](cl_uchar* to) { readThroughCopy(bytes, to, copy); }});
  return made;
}

cl_mem ValidObjects::pipe() {
  require("pipes");
  return own(clCreatePipe(context_, 0, 4, 16, nullptr, nullptr), clReleaseMemObject);
}

cl_sampler ValidObjects::sampler() {
  require("images");
  return own(clCreateSampler(context_, CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST, nullptr),
             clReleaseSampler);
}

cl_command_queue ValidObjects::hostQueue(cl_device_id on, cl_command_queue_properties properties) {
  return queues_.emplace_back(
      own(clCreateCommandQueue(context_, on, properties, nullptr), clReleaseCommandQueue));
}

cl_command_queue ValidObjects::deviceQueue() {
  require("device_queues");
  // The least that an embedded device must prefer.
  const std::array<cl_queue_properties, 5> properties{
      CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, CL_QUEUE_SIZE, 16384};
  return own(clCreateCommandQueueWithProperties(context_, device_, properties.data(), nullptr),
             clReleaseCommandQueue);
}

cl_event ValidObjects::userEvent(cl_int status) {
  cl_event made = openEvents_.emplace_back(own(clCreateUserEvent(context_, nullptr), clReleaseEvent));
  if (status != CL_SUBMITTED) must(clSetUserEventStatus(made, status));
  return made;
}

cl_event ValidObjects::commandEvent(cl_command_queue on, cl_event after) {
  cl_event made = nullptr;
  const bool waits = after != nullptr;
  must(clEnqueueCopyBuffer(on, buffer(),
                           own(clCreateBuffer(context_, 0, 4, nullptr, nullptr), clReleaseMemObject), 0, 0, 4,
                           waits ? 1 : 0, waits ? &after : nullptr, &made));
  own(made, clReleaseEvent);
  if (!waits) must(clWaitForEvents(1, &made));
  return made;
}

cl_event ValidObjects::holdBackEvent() { return holdBackEvent_ = userEvent(CL_SUBMITTED); }

cl_program ValidObjects::keep(const cl::Program& made) {
  must(clRetainProgram(made()));
  return own(made(), clReleaseProgram);
}

cl_program ValidObjects::unbuiltProgram(const std::string& text) {
  return keep(createFromText(cl::Context(context_, true), text));
}

cl_program ValidObjects::compiled(cl_program unbuilt) {
  require("linker");
  must(clCompileProgram(unbuilt, 1, &device_, "", 0, nullptr, nullptr, nullptr, nullptr));
  return unbuilt;
}

cl_program ValidObjects::built(cl_program unbuilt, const char* options) {
  require("compiler");
  must(clBuildProgram(unbuilt, 1, &device_, options, nullptr, nullptr));
  return unbuilt;
}

cl_program ValidObjects::sharedProgram(const std::string& file) {
  const char* options = clgate::device().version >= 120 ? "-cl-kernel-arg-info" : "";
  if (contextKind_ == ContextKind::shared) return program(file, "", options).handle();
  return built(unbuiltProgram(embeddedSource(file).flattened()), options);
}

cl_kernel ValidObjects::kernelOf(cl_program owner, const char* name) {
  return own(clCreateKernel(owner, name, nullptr), clReleaseKernel);
}

}  // namespace clgate::api_cases
