// Faults outside any case: while devices are listed, and at process exit.
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>
#include <cstdlib>

#include "tests/faulty_driver/fault.hpp"

namespace faulty {
namespace {

void waitForever() {
  while (true) pause();
}

void whileListing(void (*fault)()) {
  HOOK(clGetDeviceIDs, [=](auto...) {
    fault();
    return CL_OUT_OF_HOST_MEMORY;
  });
}

// Only in a process that has made a context, as with real drivers.
void atExit(void (*fault)()) {
  HOOK(clCreateContext, [=](auto next, auto... arguments) {
    std::atexit(fault);
    return next(arguments...);
  });
}

FAULT(listing_crash) { whileListing(std::abort); }
FAULT(listing_hang) { whileListing(waitForever); }
FAULT(listing_error) {
  whileListing([] {});
}
FAULT(exit_crash) { atExit(std::abort); }
FAULT(exit_hang) { atExit(waitForever); }

// As a card in exclusive mode. The argument names a file to lock.
FAULT(one_process_at_a_time) {
  HOOK(clCreateContext,
       [lock = open(argument.c_str(), O_RDONLY | O_CLOEXEC)](
           auto next, auto properties, auto count, auto devices, auto notify, auto data, cl_int* errcode) {
         return flock(lock, LOCK_EX | LOCK_NB) == 0 ? next(properties, count, devices, notify, data, errcode)
                                                    : refuse(CL_DEVICE_NOT_AVAILABLE, errcode);
       });
}

// The argument names a file to lock.
FAULT(second_process_crash) {
  HOOK(clCreateContext, [lock = open(argument.c_str(), O_RDONLY | O_CLOEXEC)](auto next, auto... arguments) {
    if (flock(lock, LOCK_EX | LOCK_NB) != 0) std::abort();
    return next(arguments...);
  });
}

// As a driver that loads what it builds from its cache. The argument names a folder where it cannot.
FAULT(unusable_cache) {
  const char* cache = std::getenv("XDG_CACHE_HOME");
  if (cache != nullptr && cache == argument)
    HOOK(clBuildProgram, [](auto...) { return CL_BUILD_PROGRAM_FAILURE; });
}

// Takes a buffer of size 0, and dies at the next clCreateBuffer.
FAULT(corrupted_by_bad_call) {
  HOOK(clCreateBuffer, [](auto next, cl_context context, auto flags, size_t size, auto... rest) {
    static bool corrupted = false;
    if (corrupted) std::abort();
    corrupted = size == 0;
    return next(context, flags, corrupted ? 1 : size, rest...);
  });
}

FAULT(release_refused) {
  HOOK(clReleaseContext, [](auto...) { return CL_INVALID_CONTEXT; });
}

}  // namespace
}  // namespace faulty
