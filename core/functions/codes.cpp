#include "core/functions/codes.hpp"

#include <fmt/format.h>

#include "core/functions/code_names.hpp"

namespace clgate {

std::string codeName(cl_int code) {
  return kCodeNames.contains(code) ? kCodeNames.at(code) : fmt::format("code {}", code);
}

std::string describeCode(cl_int code) {
  return kCodeNames.contains(code) ? fmt::format("{} ({})", codeName(code), code)
                                   : fmt::format("{}, which is no OpenCL code", code);
}

cl_int codeNamed(std::string_view name) {
  for (const auto& [code, known] : kCodeNames) {
    if (name == known) return code;
  }
  throw std::logic_error(fmt::format("{} is no error code", name));
}

}  // namespace clgate
