// Faults outside any case: while devices are listed, and at process exit.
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

FAULT(release_refused) {
  HOOK(clReleaseContext, [](auto...) { return CL_INVALID_CONTEXT; });
}

}  // namespace
}  // namespace faulty
