// cl_khr_command_buffer, in the revision that the device advertises. The system's headers have another
// revision, or none, so its constants and types are our own.
#pragma once

#include "suites/extension/extension.hpp"

namespace clgate::extension_cases {

using CommandBufferHandle = struct OpaqueCommandBuffer*;
using CommandHandle = struct OpaqueCommand*;
using SyncPoint = cl_uint;

inline constexpr cl_properties kCommandBufferFlags = 0x1293;
inline constexpr cl_bitfield kSimultaneousUse = 1 << 0;
inline constexpr cl_bitfield kMutable = 1 << 1;

enum class CommandBufferCapability : cl_bitfield {
  kernelPrintf = 1 << 0,
  simultaneousUse = 1 << 2,
  outOfOrder = 1 << 3,
  multipleQueues = 1 << 4,
};

// Ends the case as unsupported where the revision is before `first`, or is one that we do not know.
cl_version commandBufferRevision(cl_version first = revision(0, 9, 0));
bool offersCapability(CommandBufferCapability capability);
// The flags with which a command buffer may be enqueued while it runs. Ends the case where there are none.
std::vector<cl_properties> simultaneousUseProperties(cl_bitfield otherFlags = 0);

// A queue that command buffers can run on. Ends the case as unsupported where none has just this order.
class ReplayQueue : public FinishingQueue {
 public:
  explicit ReplayQueue(cl_command_queue_properties properties = 0, const cl::Context& owner = context(),
                       cl_device_id member = device().id);
};

// Where a command goes in its command buffer.
struct Placement {
  std::vector<SyncPoint> after;
  // Only in a command buffer of several queues.
  cl_command_queue queue = nullptr;
};

class CommandBuffer {
 public:
  explicit CommandBuffer(const cl::CommandQueue& on, const std::vector<cl_properties>& properties = {})
      : CommandBuffer(std::vector{on()}, properties) {}
  CommandBuffer(const std::vector<cl_command_queue>& queues, const std::vector<cl_properties>& properties);
  // Takes over a reference.
  explicit CommandBuffer(CommandBufferHandle made) : handle_(made) {}
  ~CommandBuffer() { release(); }
  CommandBuffer(const CommandBuffer&) = delete;
  CommandBuffer& operator=(const CommandBuffer&) = delete;

  // Calls a clCommand function, whose own parameters are `arguments`, and gives its code.
  template <class... Arguments>
  cl_int tryRecord(const char* function, const Placement& at, SyncPoint* point, Arguments... arguments) {
    static_assert(((std::is_pointer_v<Arguments> || std::is_same_v<Arguments, size_t>)&&...));
    const auto call = [&]<class... Own>(Own... own) {
      return ExtensionFunction<cl_int(CommandBufferHandle, cl_command_queue, Own..., cl_uint,
                                      const SyncPoint*, SyncPoint*, CommandHandle*)>{function}(
          handle_, at.queue, own..., at.after.size(), listOrNull(at.after), point, nullptr);
    };
    const cl_properties* none = nullptr;
    return revision_ >= revision(0, 9, 5) ? call(none, arguments...) : call(arguments...);
  }
  SyncPoint record(const char* function, const Placement& at, auto... arguments) {
    SyncPoint point = 0;
    must(tryRecord(function, at, &point, arguments...));
    return point;
  }
  SyncPoint barrier(const Placement& at = {}) { return record("clCommandBarrierWithWaitListKHR", at); }
  SyncPoint launch(const cl::Kernel& kernel, const Placement& at = {},
                   const NdRange& range = {.global = {Tally::kItems}}, CommandHandle* command = nullptr,
                   const std::vector<cl_properties>& properties = {});

  cl_int tryFinalize();
  void finalize() { must(tryFinalize()); }
  cl_int tryEnqueue(const std::vector<cl_event>& waits = {}, const std::vector<cl_command_queue>& queues = {},
                    cl_event* event = nullptr);
  // Without `queues`, on those that it was made with.
  cl::Event enqueue(const std::vector<cl_event>& waits = {},
                    const std::vector<cl_command_queue>& queues = {});
  // Enqueues it with no event on the queue that it was made with, and finishes that.
  void replay(const cl::CommandQueue& own);
  void release();

  Info info() const;
  CommandBufferHandle handle() const { return handle_; }

 private:
  template <class T>
  static const T* listOrNull(const std::vector<T>& list) {
    return list.empty() ? nullptr : list.data();
  }

  cl_version revision_ = commandBufferRevision();
  CommandBufferHandle handle_;
};

}  // namespace clgate::extension_cases
