#include "core/functions/codes.hpp"

#include <CL/cl_ext.h>
#include <CL/cl_gl.h>
#include <fmt/format.h>

namespace clgate {

std::string codeName(cl_int code) {
  static constexpr std::pair<cl_int, const char*> kNames[]{
#include "opencl/codes.inc"
      {CL_PLATFORM_NOT_FOUND_KHR, "CL_PLATFORM_NOT_FOUND_KHR"},
      {CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR, "CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR"}};
  for (const auto& [value, name] : kNames) {
    if (value == code) return name;
  }
  return fmt::format("code {}", code);
}

std::string describeCode(cl_int code) {
  const std::string name = codeName(code);
  return name.starts_with("CL_") ? fmt::format("{} ({})", name, code)
                                 : fmt::format("{}, which is no OpenCL code", code);
}

}  // namespace clgate
