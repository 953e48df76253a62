// Commands with nothing to do. Drivers put a marker in their place, and its event must still be the
// command's.
#include "fixtures/kernel/svm_allocation.hpp"
#include "fixtures/objects/events.hpp"
#include "fixtures/objects/info.hpp"
#include "suites/suite.hpp"

namespace clgate::event_cases {
namespace {

// The specification names no error for a size of 0 here, but many drivers give the one of similar functions.
void expectOwnEvent(cl_command_type type, const std::function<cl_int(const cl_event*, cl_event*)>& enqueue) {
  cl::Event event;
  Latch latch;
  if (enqueue(latch.list(), &event()) != CL_SUCCESS && tolerate({CL_INVALID_VALUE})) return;
  must(lastCall().code);
  journal::show("a command of size 0 is accepted");
  if (event() == nullptr) abandon(Failure::plain("the empty command has no event"));
  latch.flush(queue());
  expectHeld(event, "the empty command");
  latch.open();
  expectCompletes(event, "the empty command");
  Info(clGetEventInfo, event()).expect<cl_command_type>(CLGATE_INFO(CL_EVENT_COMMAND_TYPE), type);
}

std::shared_ptr<uint8_t> sharedBytes() {
  require("svm");
  return memory::ownSvm(must(clSVMAlloc(context()(), CL_MEM_READ_WRITE, 256, 0)));
}

constexpr cl_uint kEmptyPattern = 7;

CLGATE_SUITE(EmptyCommand, Case, Matrix("event/empty/{case}"));

TEST_P(EmptyCommand, SvmCopy) {
  const auto bytes = sharedBytes();
  expectOwnEvent(CL_COMMAND_SVM_MEMCPY, [&](const cl_event* list, cl_event* event) {
    return clEnqueueSVMMemcpy(queue()(), CL_FALSE, bytes.get(), bytes.get() + 128, 0, 1, list, event);
  });
}

TEST_P(EmptyCommand, SvmFill) {
  const auto bytes = sharedBytes();
  expectOwnEvent(CL_COMMAND_SVM_MEMFILL, [&](const cl_event* list, cl_event* event) {
    return clEnqueueSVMMemFill(queue()(), bytes.get(), &kEmptyPattern, sizeof kEmptyPattern, 0, 1, list,
                               event);
  });
}

TEST_P(EmptyCommand, Fill) {
  requireVersion(120);
  const cl::Buffer buffer(context(), CL_MEM_READ_WRITE, 256);
  expectOwnEvent(CL_COMMAND_FILL_BUFFER, [&](const cl_event* list, cl_event* event) {
    return clEnqueueFillBuffer(queue()(), buffer(), &kEmptyPattern, sizeof kEmptyPattern, 0, 0, 1, list,
                               event);
  });
}

}  // namespace
}  // namespace clgate::event_cases
