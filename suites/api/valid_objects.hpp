// The valid objects around a call that must be refused. ValidObjects owns them, and gives out plain handles.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include <CL/opencl.hpp>

namespace clgate::api_cases {

enum class ContextKind {
  // The one that most cases share.
  shared,
  // A context of the case's own, in which an event may fail. The call under test gets a time limit.
  withFailedEvent,
  // A new context, which `secondDevice` is not part of.
  withoutSecondDevice,
  // A new context that also holds `secondDevice`, for which no program is built.
  withSecondDevice,
};

// Nothing is defined for these, in the core or in a registered extension.
inline constexpr cl_bitfield kUnknownBit = 1 << 15;
inline constexpr cl_uint kUnknownName = 0xF00D0;

class ValidObjects {
 public:
  static constexpr size_t kBytes = 1024;
  static constexpr size_t kImageSide = 8;
  static constexpr cl_image_format kFormat{CL_RGBA, CL_UNSIGNED_INT8};

  explicit ValidObjects(ContextKind contextKind);
  explicit ValidObjects(const cl::Context& owner);
  virtual ~ValidObjects();
  ValidObjects(const ValidObjects&) = delete;
  ValidObjects& operator=(const ValidObjects&) = delete;

  // Arguments for the call. A condition may overwrite them, as this class keeps copies for its own use.
  cl_context context = nullptr;
  cl_device_id device = nullptr;
  cl_command_queue queue = nullptr;
  cl_device_id secondDevice = nullptr;

  // Codes whose conditions hold too, on this device.
  std::vector<cl_int> alsoAccepted;
  // The device's version of the specification does not demand a refusal, or can be read so.
  bool maySucceed = false;
  // Steps that end what the case began, such as a mapping.
  std::vector<std::function<void()>> undo;
  // What a refused call did that it should not, besides changing watched memory: "returned an event",
  // or nothing.
  std::function<std::string()> sideEffect;

  // Objects of another context.
  ValidObjects& other();

  // Memory of kBytes, which is watched: a refused call must leave it as it was. Host memory is much larger,
  // so that a driver that overruns it does no harm.
  void* host();
  void* svm();
  cl_mem buffer(cl_mem_flags flags = CL_MEM_READ_WRITE);
  // A sub-buffer with room on both sides, for a command that is out of bounds.
  cl_mem innerBuffer();
  cl_mem subBuffer(cl_mem parent, size_t origin, size_t size);
  // Each dimension is kImageSide pixels; a 1D image needs `parent`.
  cl_mem image(cl_mem_flags flags = CL_MEM_READ_WRITE, cl_mem_object_type type = CL_MEM_OBJECT_IMAGE2D,
               cl_image_format format = kFormat, cl_mem parent = nullptr);

  cl_mem pipe();
  cl_sampler sampler();
  cl_command_queue hostQueue(cl_device_id on, cl_command_queue_properties properties = 0);
  cl_command_queue deviceQueue();
  // A user event with this status; CL_SUBMITTED leaves it open until finishCommands().
  cl_event userEvent(cl_int status);
  // The event of a small copy, which is complete unless it has to wait for `after`.
  cl_event commandEvent(cl_command_queue on, cl_event after = nullptr);
  // For the wait list of a command that must never run. Should the driver accept the command, the event
  // fails, and no later case uses the context.
  cl_event holdBackEvent();

  cl_program unbuiltProgram(const std::string& text = "kernel void nothing(global int* out) { *out = 0; }");
  cl_program keep(const cl::Program& made);
  cl_program compiled(cl_program unbuilt);
  cl_program built(cl_program unbuilt, const char* options = "");
  // A file of kernels/, built. Later cases may get the same program.
  cl_program sharedProgram(const std::string& file = "api/plain.cl");
  // None of its arguments is set.
  cl_kernel kernelOf(cl_program owner, const char* name);

  // After the call under test: completes the open events, undoes mappings, and waits for every queue.
  void finishCommands(bool refused);
  // Fails the case for each memory that has changed.
  void expectUnchanged(const std::string& function);

 private:
  struct Watched {
    const char* what;
    std::vector<cl_uchar> expected;
    std::function<void(cl_uchar*)> read;
  };

  void useContext(const cl::Context& owner);
  void findSecondDevice();
  cl_mem watchedBuffer(cl_mem_flags flags, size_t bytes);
  void readThroughCopy(size_t bytes, cl_uchar* into, const std::function<cl_int(cl_mem)>& copyTo);
  std::vector<cl_uchar> freshBytes(size_t count) const;
  template <class Handle>
  Handle own(Handle made, cl_int (*release)(Handle));

  ContextKind contextKind_ = ContextKind::shared;
  cl_context context_ = nullptr;
  cl_device_id device_ = nullptr;
  cl_command_queue queue_ = nullptr;
  cl_event holdBackEvent_ = nullptr;
  bool contextIsSpoiled_ = false;
  std::vector<cl_command_queue> queues_;
  std::vector<cl_event> openEvents_;
  std::vector<std::function<void()>> releases_;
  std::vector<Watched> watched_;
  std::unique_ptr<ValidObjects> other_;
};

// End the case as unsupported where the device has this capability, or is newer than this version.
void requireAbsent(const std::string& capability);
void requireAtMost(int version);

}  // namespace clgate::api_cases
