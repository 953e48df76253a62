// No fault: keeps what the driver builds, for another compiler to try.
#include <filesystem>
#include <fstream>

#include "tests/faulty_driver/fault.hpp"

namespace faulty {
namespace {

// The argument is a folder. It gets a file for each source that builds, whose first line holds the options.
FAULT(keeps_sources) {
  HOOK(clBuildProgram,
       [=](auto next, cl_program program, auto count, auto devices, const char* options, auto... rest) {
         const cl_int code = next(program, count, devices, options, rest...);
         size_t bytes = 0;
         if (code == CL_SUCCESS) real().clGetProgramInfo(program, CL_PROGRAM_SOURCE, 0, nullptr, &bytes);
         if (bytes <= 1) return code;
         std::string source(bytes - 1, '\0');
         real().clGetProgramInfo(program, CL_PROGRAM_SOURCE, bytes, source.data(), nullptr);
         source.insert(0, std::string("// ") + (options == nullptr ? "" : options) + "\n#line 1\n");
         const size_t unsalted =
             std::hash<std::string>()(source.substr(0, source.rfind("typedef int clgate_salt_")));
         std::ofstream(std::filesystem::path(argument) / (std::to_string(unsalted) + ".cl")) << source;
         return code;
       });
}

}  // namespace
}  // namespace faulty
