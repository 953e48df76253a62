// No fault: keeps what the driver builds, for another compiler to try.
#include <filesystem>
#include <fstream>

#include "tests/faulty_driver/fault.hpp"

namespace faulty {
namespace {

std::string textFrom(auto getInfo, auto... subject) {
  size_t bytes = 0;
  getInfo(subject..., 0, nullptr, &bytes);
  std::string text(bytes, '\0');
  getInfo(subject..., bytes, text.data(), nullptr);
  return text.substr(0, text.find('\0'));
}

// The argument is a folder. It gets a file for each source, whose first line holds the options. Some sources
// are invalid on purpose, so one that the real driver's front end refuses is left out.
FAULT(keeps_sources) {
  HOOK(clBuildProgram, [=](auto next, cl_program program, cl_uint count, const cl_device_id* devices,
                           const char* options, auto notify, auto data) {
    std::string source = count == 1 && devices != nullptr && notify == nullptr
                             ? textFrom(real().clGetProgramInfo, program, CL_PROGRAM_SOURCE)
                             : "";
    if (source.empty()) return next(program, count, devices, options, notify, data);
    source.insert(0, std::string("// ") + (options == nullptr ? "" : options) + "\n#line 1\n");
    const size_t unsalted =
        std::hash<std::string>()(source.substr(0, source.rfind("typedef int clgate_salt_")));
    const auto file = std::filesystem::path(argument) / (std::to_string(unsalted) + ".cl");
    std::ofstream(file) << source;
    const cl_int code = next(program, count, devices, options, notify, data);
    if (code == CL_SUCCESS) return code;
    // Intel's runtime says this of built-in functions that it lacks.
    const std::string log = textFrom(real().clGetProgramBuildInfo, program, *devices, CL_PROGRAM_BUILD_LOG);
    if (log.find("Symbols not found: [ _Z") == std::string::npos) std::filesystem::remove(file);
    return code;
  });
}

}  // namespace
}  // namespace faulty
