#pragma once

#include <string>

#include "suites/suite.hpp"

namespace clgate::scale_cases {

// The specification lets a driver run out of resources, so where the call that ends `work` says so, the case
// is unsupported for want of `what`. That still blocks where the baseline's driver had them.
void unlessOutOfResources(const std::string& what, auto work) {
  try {
    work();
  } catch (const cl::Error&) {
    if (tolerate({CL_OUT_OF_RESOURCES, CL_OUT_OF_HOST_MEMORY, CL_MEM_OBJECT_ALLOCATION_FAILURE}))
      unsupported(what);
    throw;
  }
}

}  // namespace clgate::scale_cases
