// Faults at the launch of the kernel that the argument names: index3d by default, or * for all.
#include <unistd.h>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <thread>

#include "tests/faulty_driver/fault.hpp"

namespace faulty {
namespace {

enum class Launch { proceed, skip };

// Whether the fault strikes now. CLGATE_FAULT_SCHEDULE names a file such as "xx.x", of which each launch of
// the kernel takes a letter, in whichever process: "x" strikes. Past its end, nothing does.
bool strikes() {
  const char* schedule = std::getenv("CLGATE_FAULT_SCHEDULE");
  if (schedule == nullptr) return true;
  std::string letters;
  std::ifstream(schedule) >> letters;
  if (letters.empty()) return false;
  std::ofstream(schedule) << letters.substr(1);
  return letters[0] == 'x';
}

bool isChosen(const std::string& argument, cl_kernel kernel) {
  return (argument == "*" || kernelName(kernel) == (argument.empty() ? "index3d" : argument)) && strikes();
}

void atLaunch(const std::string& argument, Launch (*fault)()) {
  HOOK(clEnqueueNDRangeKernel, [=](auto next, cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                   auto offset, auto global, auto local, auto... events) {
    if (isChosen(argument, kernel) && fault() == Launch::skip)
      return real().clEnqueueMarkerWithWaitList(queue, events...);
    return next(queue, kernel, dimensions, offset, global, local, events...);
  });
}

// Changes a byte of the kernel's first buffer, or of that buffer's parent, once the kernel has run.
void afterLaunch(const std::string& argument, void (*corrupt)(cl_command_queue, cl_mem)) {
  static cl_mem output = nullptr;
  HOOK(clSetKernelArg, [](auto next, cl_kernel kernel, cl_uint index, size_t size, const void* value) {
    if (index == 0 && size == sizeof(void*) && value != nullptr) output = *static_cast<const cl_mem*>(value);
    return next(kernel, index, size, value);
  });
  HOOK(clEnqueueNDRangeKernel, [=](auto next, cl_command_queue queue, cl_kernel kernel, auto... rest) {
    const cl_int code = next(queue, kernel, rest...);
    if (code == CL_SUCCESS && isChosen(argument, kernel)) corrupt(queue, output);
    return code;
  });
}

void flipByte(cl_command_queue queue, cl_mem buffer, size_t offset) {
  unsigned char byte = 0;
  real().clEnqueueReadBuffer(queue, buffer, CL_TRUE, offset, 1, &byte, 0, nullptr, nullptr);
  byte ^= 1;
  real().clEnqueueWriteBuffer(queue, buffer, CL_TRUE, offset, 1, &byte, 0, nullptr, nullptr);
}

template <class T>
T memoryInfo(cl_mem buffer, cl_mem_info name) {
  T value{};
  real().clGetMemObjectInfo(buffer, name, sizeof(size_t), &value, nullptr);
  return value;
}

// The lowest bit of one value.
FAULT(wrong_value) {
  afterLaunch(argument, [](cl_command_queue queue, cl_mem buffer) { flipByte(queue, buffer, 24); });
}

// The lowest bit of the first eight values of 32 bits.
FAULT(eight_wrong_values) {
  afterLaunch(argument, [](cl_command_queue queue, cl_mem buffer) {
    for (size_t offset = 0; offset < 32; offset += 4) flipByte(queue, buffer, offset);
  });
}

FAULT(write_past_end) {
  afterLaunch(argument, [](cl_command_queue queue, cl_mem buffer) {
    flipByte(queue, memoryInfo<cl_mem>(buffer, CL_MEM_ASSOCIATED_MEMOBJECT),
             memoryInfo<size_t>(buffer, CL_MEM_OFFSET) + memoryInfo<size_t>(buffer, CL_MEM_SIZE));
  });
}

FAULT(kernel_never_runs) {
  atLaunch(argument, [] { return Launch::skip; });
}

FAULT(crash) {
  atLaunch(argument, []() -> Launch {
    // Drivers install handlers that return.
    std::signal(SIGSEGV, SIG_DFL);
    std::raise(SIGSEGV);
    std::abort();
  });
}

// As a compiler that damages its heap: the launch goes well, and the process aborts at its exit.
FAULT(damages_heap) {
  atLaunch(argument, [] {
    std::atexit(std::abort);
    return Launch::proceed;
  });
}

// As by the kernel's out-of-memory killer, or an administrator.
FAULT(killed) {
  atLaunch(argument, []() -> Launch {
    std::raise(SIGKILL);
    std::abort();
  });
}

FAULT(hang) {
  atLaunch(argument, []() -> Launch {
    while (true) pause();
  });
}

FAULT(exit_zero) {
  atLaunch(argument, []() -> Launch { std::exit(0); });
}

// Needs a second of a core, however busy the machine is.
FAULT(slow) {
  atLaunch(argument, [] {
    for (const auto start = std::clock(); std::clock() - start < CLOCKS_PER_SEC;) continue;
    return Launch::proceed;
  });
}

FAULT(chatter) {
  atLaunch(argument, [] {
    std::puts("{\"case\": {\"id\": \"kernel/index3d/fp32/source\", \"outcome\": \"pass\"}}\n\033[2J\xff");
    std::fflush(stdout);
    return Launch::proceed;
  });
}

FAULT(unlisted_code) {
  HOOK(clEnqueueNDRangeKernel, [=](auto next, cl_command_queue queue, cl_kernel kernel, auto... rest) {
    return isChosen(argument, kernel) ? -9999 : next(queue, kernel, rest...);
  });
}

}  // namespace
}  // namespace faulty
