#include "core/functions/functions.hpp"

#include <CL/cl_ext.h>
#include <CL/cl_gl.h>
#include <fmt/format.h>

#include "core/functions/extensions.hpp"

namespace clgate {

const std::vector<ApiFunction>& apiFunctions() {
  // Never destroyed: a driver may call back while the process exits.
  static const auto& table = *[] {
    auto* all = new std::vector<ApiFunction>{
#include "opencl/functions.inc"
    };
    std::ranges::sort(*all, {}, [](const ApiFunction& it) { return std::string_view(it.name); });
    for (ApiFunction& function : *all) {
      addShapes(function);
      addSpecification(function);
    }
    return all;
  }();
  return table;
}

const ApiFunction& apiFunction(std::string_view name) {
  const auto found = std::ranges::find(apiFunctions(), name, &ApiFunction::name);
  if (found != apiFunctions().end()) return *found;
  const auto added = std::ranges::find(extensionApiFunctions(), name, &ApiFunction::name);
  if (added != extensionApiFunctions().end()) return *added;
  throw std::logic_error(std::string(name) + " is no OpenCL function");
}

const ListedCode* ApiFunction::findCode(cl_int code) const {
  const auto found = std::ranges::find(codes, code, &ListedCode::value);
  return found == codes.end() ? nullptr : &*found;
}

size_t ApiFunction::indexOf(std::string_view parameter) const {
  if (!has(parameter)) throw std::logic_error(std::string(name).append(" has no ").append(parameter));
  return std::ranges::find(parameters, parameter, &ApiParameter::name) - parameters.begin();
}

bool ApiFunction::has(std::string_view parameter) const {
  return std::ranges::count(parameters, parameter, &ApiParameter::name) > 0;
}

std::string codeName(cl_int code) {
  static constexpr std::pair<cl_int, const char*> kNames[]{
#include "opencl/codes.inc"
      {kInvalidCommandBuffer, "CL_INVALID_COMMAND_BUFFER_KHR"},
      {kInvalidSyncPoints, "CL_INVALID_SYNC_POINT_WAIT_LIST_KHR"},
      {kIncompatibleQueue, "CL_INCOMPATIBLE_COMMAND_QUEUE_KHR"},
      {kInvalidMutableCommand, "CL_INVALID_MUTABLE_COMMAND_KHR"},
      {kInvalidSemaphore, "CL_INVALID_SEMAPHORE_KHR"},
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
