#include "suites/extension/command_buffer.hpp"

namespace clgate::extension_cases {
namespace {

constexpr cl_device_info kCapabilitiesQuery = 0x12A9;
constexpr cl_device_info kRequiredQueueQuery = 0x12AA;
constexpr cl_device_info kSupportedQueueQuery = 0x129A;

constexpr ExtensionFunction<CommandBufferHandle(cl_uint, const cl_command_queue*, const cl_properties*,
                                                cl_int*)>
    kCreateCommandBuffer{"clCreateCommandBufferKHR"};
constexpr ExtensionFunction<cl_int(CommandBufferHandle)> kFinalizeCommandBuffer{"clFinalizeCommandBufferKHR"};
constexpr ExtensionFunction<cl_int(CommandBufferHandle)> kReleaseCommandBuffer{"clReleaseCommandBufferKHR"};
constexpr ExtensionFunction<cl_int(cl_uint, const cl_command_queue*, CommandBufferHandle, cl_uint,
                                   const cl_event*, cl_event*)>
    kEnqueueCommandBuffer{"clEnqueueCommandBufferKHR"};
constexpr ExtensionFunction<cl_int(CommandBufferHandle, cl_command_queue, const cl_properties*, cl_kernel,
                                   cl_uint, const size_t*, const size_t*, const size_t*, cl_uint,
                                   const SyncPoint*, SyncPoint*, CommandHandle*)>
    kRecordLaunch{"clCommandNDRangeKernelKHR"};

cl_int getCommandBufferInfo(CommandBufferHandle of, cl_uint name, size_t size, void* value,
                            size_t* returned) {
  return ExtensionFunction<decltype(getCommandBufferInfo)>{"clGetCommandBufferInfoKHR"}(of, name, size, value,
                                                                                        returned);
}

cl_command_queue_properties replayProperties(cl_command_queue_properties wanted) {
  constexpr cl_command_queue_properties kOutOfOrder = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
  const bool listsSupported = commandBufferRevision() >= revision(0, 9, 6);
  const auto required = device().info<cl_command_queue_properties>(kRequiredQueueQuery);
  if ((required & ~wanted & kOutOfOrder) != 0) unsupported("command buffers on in-order queues");
  if ((wanted & kOutOfOrder) != 0) {
    const bool isOffered = listsSupported
                               ? (device().info<cl_bitfield>(kSupportedQueueQuery) & kOutOfOrder) != 0
                               : offersCapability(CommandBufferCapability::outOfOrder);
    if (!isOffered) unsupported("command buffers on out-of-order queues");
  }
  return wanted | required;
}

}  // namespace

// Revision 1.0.0 is 0.9.8 under another number.
cl_version commandBufferRevision(cl_version first) {
  const bool isFinal = advertisedRevision("cl_khr_command_buffer") == revision(1, 0, 0);
  return requireRevision("cl_khr_command_buffer", first, isFinal ? revision(1, 0, 0) : revision(0, 9, 8));
}

bool offersCapability(CommandBufferCapability capability) {
  return (device().info<cl_bitfield>(kCapabilitiesQuery) & static_cast<cl_bitfield>(capability)) != 0;
}

std::vector<cl_properties> simultaneousUseProperties(cl_bitfield otherFlags) {
  // Revision 0.9.8 moved the flag to that extension.
  if (commandBufferRevision() >= revision(0, 9, 8)) require("cl_khr_command_buffer_mutable_dispatch");
  if (!offersCapability(CommandBufferCapability::simultaneousUse))
    unsupported("simultaneous use of command buffers");
  return {kCommandBufferFlags, kSimultaneousUse | otherFlags, 0};
}

ReplayQueue::ReplayQueue(cl_command_queue_properties properties, const cl::Context& owner,
                         cl_device_id member)
    : FinishingQueue(replayProperties(properties), owner, member) {}

CommandBuffer::CommandBuffer(const std::vector<cl_command_queue>& queues,
                             const std::vector<cl_properties>& properties) {
  // The destructor could not end the case.
  promisedFunction(kReleaseCommandBuffer.name);
  handle_ = must(kCreateCommandBuffer(queues.size(), queues.data(), listOrNull(properties), nullptr));
}

SyncPoint CommandBuffer::launch(const cl::Kernel& kernel, const Placement& at, const NdRange& range,
                                CommandHandle* command, const std::vector<cl_properties>& properties) {
  SyncPoint point = 0;
  must(kRecordLaunch(handle_, at.queue, listOrNull(properties), kernel(), range.global.size(),
                     listOrNull(range.offset), range.global.data(), listOrNull(range.local), at.after.size(),
                     listOrNull(at.after), &point, command));
  return point;
}

cl_int CommandBuffer::tryFinalize() { return kFinalizeCommandBuffer(handle_); }

cl_int CommandBuffer::tryEnqueue(const std::vector<cl_event>& waits,
                                 const std::vector<cl_command_queue>& queues, cl_event* event) {
  return kEnqueueCommandBuffer(queues.size(), listOrNull(queues), handle_, waits.size(), listOrNull(waits),
                               event);
}

cl::Event CommandBuffer::enqueue(const std::vector<cl_event>& waits,
                                 const std::vector<cl_command_queue>& queues) {
  cl::Event done;
  must(tryEnqueue(waits, queues, &done()));
  return done;
}

void CommandBuffer::replay(const cl::CommandQueue& own) {
  must(tryEnqueue());
  own.finish();
}

void CommandBuffer::release() {
  if (handle_ != nullptr) kReleaseCommandBuffer(std::exchange(handle_, nullptr));
}

Info CommandBuffer::info() const { return Info(getCommandBufferInfo, handle_); }

}  // namespace clgate::extension_cases
