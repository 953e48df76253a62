#pragma once

#include <CL/cl.h>

#include <string>

namespace clgate {

// "CL_INVALID_VALUE", or "code 221" for a number that OpenCL does not define.
std::string codeName(cl_int code);
// "CL_INVALID_VALUE (-30)".
std::string describeCode(cl_int code);

}  // namespace clgate
