// The valid objects around a call that is to be refused. A objects owns them, and gives out plain handles.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include <CL/opencl.hpp>

namespace clgate {

enum class ContextKind {
  shared,
  // A context of the case's own, in which an event may fail. The call under test gets a time limit.
  failing,
  // A context of one device, where `outsider` is another.
  apart,
  // A context that also holds `outsider`, for which nothing is built.
  together,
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

  // Arguments for the call. A case may overwrite them: the objects keeps its own.
  cl_context context = nullptr;
  cl_device_id device = nullptr;
  cl_command_queue queue = nullptr;
  cl_device_id outsider = nullptr;

  // Codes whose conditions hold too, on this device.
  std::vector<cl_int> alsoAccepted;
  // The device's version of the specification does not demand a refusal, or can be read so.
  bool maySucceed = false;
  // Steps that end what the case began, such as a mapping.
  std::vector<std::function<void()>> undo;
  // What a refused call did that it should not, besides changing the objects's memory: "returned an event",
  // or nothing.
  std::function<std::string()> sideEffect;

  // A objects in another context.
  ValidObjects& other();

  // Memory of kBytes, which a refused call must leave as it was. Host memory has much room behind that.
  void* host();
  void* svm();
  cl_mem buffer(cl_mem_flags flags = CL_MEM_READ_WRITE);
  // A sub-buffer with room on both sides, for a command that is out of bounds.
  cl_mem innerBuffer();
  cl_mem subBuffer(cl_mem parent, size_t origin, size_t size);
  // The sides are kImageSide; a 1D image needs `parent`.
  cl_mem image(cl_mem_flags flags = CL_MEM_READ_WRITE, cl_mem_object_type type = CL_MEM_OBJECT_IMAGE2D,
               cl_image_format format = kFormat, cl_mem parent = nullptr);

  cl_mem pipe();
  cl_sampler sampler();
  cl_command_queue hostQueue(cl_device_id on, cl_command_queue_properties properties = 0);
  cl_command_queue deviceQueue();
  // A user event with this status; CL_SUBMITTED leaves it open until the objects ends.
  cl_event userEvent(cl_int status);
  cl_event commandEvent(cl_command_queue on, cl_event after = nullptr);
  // For the wait list of a command that must never run. Should the driver accept the command, the event
  // fails, and no later case uses the context.
  cl_event latch();

  cl_program unbuiltProgram(const std::string& text = "kernel void nothing(global int* out) { *out = 0; }");
  cl_program keep(const cl::Program& made);
  cl_program compiled(cl_program unbuilt);
  cl_program built(cl_program unbuilt, const char* options = "");
  // A file of kernels/, built. Later cases may get the same program.
  cl_program sharedProgram(const std::string& file = "api/plain.cl");
  // Without arguments.
  cl_kernel kernelOf(cl_program owner, const char* name);

  // After the call: lets the commands end.
  void settle(bool refused);
  // Fails the case for each memory that has changed.
  void expectUnchanged(const std::string& function);

 private:
  struct Watched {
    const char* what;
    std::vector<cl_uchar> expected;
    std::function<void(cl_uchar*)> read;
  };

  void enter(const cl::Context& owner, cl_device_id member);
  void findOutsider();
  cl_mem watchedBuffer(cl_mem_flags flags, size_t bytes);
  void readThroughCopy(size_t bytes, cl_uchar* into, const std::function<cl_int(cl_mem)>& copyTo);
  std::vector<cl_uchar> freshBytes(size_t count) const;
  template <class Handle>
  Handle own(Handle made, cl_int (*release)(Handle));

  ContextKind contextKind_ = ContextKind::shared;
  cl_context context_ = nullptr;
  cl_device_id device_ = nullptr;
  cl_command_queue queue_ = nullptr;
  cl_event latch_ = nullptr;
  bool spoiled_ = false;
  std::vector<cl_command_queue> queues_;
  std::vector<cl_event> openEvents_;
  std::vector<std::function<void()>> releases_;
  std::vector<Watched> watched_;
  std::unique_ptr<ValidObjects> other_;
};

// End the case as unsupported where the device has this capability, or is newer than this version.
void requireAbsent(const std::string& capability);
void requireAtMost(int version);

}  // namespace clgate
