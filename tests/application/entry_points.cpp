// The application opens the loader as OpenCV does, so that it builds on a machine without one.
#include <CL/cl.h>
#include <dlfcn.h>

#include <cstdlib>

namespace {

void* loaderFunction(const char* name) {
  static void* const loader = dlopen("libOpenCL.so.1", RTLD_LAZY);
  if (loader == nullptr) std::exit(4);
  return dlsym(loader, name);
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses)
#define CLGATE_ENTRY_POINT(Result, name, parameters, arguments)                          \
  extern "C" Result name parameters {                                                    \
    static const auto target = reinterpret_cast<decltype(&name)>(loaderFunction(#name)); \
    return target arguments;                                                             \
  }
// NOLINTEND(bugprone-macro-parentheses)

#include "opencl/entry_points.inc"
