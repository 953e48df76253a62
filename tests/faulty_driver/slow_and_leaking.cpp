// A driver that is right, and slower or leaking.
#include <fcntl.h>
#include <unistd.h>

#include <chrono>
#include <cstring>
#include <thread>

#include "tests/faulty_driver/fault.hpp"

namespace faulty {
namespace {

void beforeEachLaunch(const std::function<void()>& fault) {
  HOOK(clEnqueueNDRangeKernel, [=](auto next, auto... arguments) {
    fault();
    return next(arguments...);
  });
}

FAULT(launch_delay) {
  beforeEachLaunch([] { std::this_thread::sleep_for(std::chrono::microseconds(200)); });
}

// Adds the time that 1 GB/s takes.
FAULT(slow_transfers) {
  const auto slowed = [](auto next, auto queue, auto buffer, auto blocking, size_t offset, size_t size,
                         auto... rest) {
    const cl_int code = next(queue, buffer, blocking, offset, size, rest...);
    if (code == CL_SUCCESS && size >= 1 << 20) std::this_thread::sleep_for(std::chrono::nanoseconds(size));
    return code;
  };
  HOOK(clEnqueueWriteBuffer, slowed);
  HOOK(clEnqueueReadBuffer, slowed);
}

FAULT(launch_leaks_memory) {
  beforeEachLaunch([] { std::memset(new char[2048], 1, 2048); });
}

FAULT(wait_polls_slowly) {
  HOOK(clWaitForEvents, [](auto next, auto... arguments) {
    std::this_thread::sleep_for(std::chrono::microseconds(500));
    return next(arguments...);
  });
}

FAULT(callback_leaks_memory) {
  HOOK(clSetEventCallback, [](auto next, auto... arguments) {
    std::memset(new char[128], 1, 128);
    return next(arguments...);
  });
}

void beforeEachQueue(const std::function<void()>& fault) {
  const auto hook = [=](auto next, auto... arguments) {
    fault();
    return next(arguments...);
  };
  HOOK(clCreateCommandQueue, hook);
  HOOK(clCreateCommandQueueWithProperties, hook);
}

FAULT(queue_leaks_descriptor) {
  beforeEachQueue([] { open("/dev/null", O_RDONLY | O_CLOEXEC); });
}

FAULT(queue_leaks_thread) {
  beforeEachQueue([] { std::thread(pause).detach(); });
}

// As a counter of 16 bits that wraps.
FAULT(late_launch_lost) {
  HOOK(clEnqueueNDRangeKernel, [](auto next, auto... arguments) {
    static size_t launches = 0;
    return ++launches % 65536 == 0 ? CL_SUCCESS : next(arguments...);
  });
}

}  // namespace
}  // namespace faulty
