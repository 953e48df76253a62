#pragma once

#include <string>

#include <CL/cl.h>

namespace clgate {

// "CL_INVALID_VALUE", or "code 221" for a number that OpenCL does not define.
std::string codeName(cl_int code);
// "CL_INVALID_VALUE (-30)".
std::string describeCode(cl_int code);
// The reverse of codeName(). Throws std::logic_error for a name that is none.
cl_int codeNamed(std::string_view name);

}  // namespace clgate
