// The four incidents that clgate was made for, with the symptoms that their users saw.
#include <algorithm>
#include <set>

#include "tests/faulty_driver/fault.hpp"

namespace faulty {
namespace {

// The programs that were made from IL, among those that are alive.
std::set<cl_program>& trackIlPrograms() {
  static std::set<cl_program> programs;
  const auto forget = [](auto next, auto... arguments) {
    cl_program made = next(arguments...);
    programs.erase(made);
    return made;
  };
  HOOK(clCreateProgramWithSource, forget);
  HOOK(clCreateProgramWithBinary, forget);
  HOOK(clLinkProgram, forget);
  HOOK(clCreateProgramWithIL,
       [](auto next, auto... arguments) { return *programs.insert(next(arguments...)).first; });
  return programs;
}

cl_program programOf(cl_kernel kernel) {
  cl_program program = nullptr;
  real().clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof(void*), &program, nullptr);
  return program;
}

FAULT(missing_compiler) {
  HOOK(clBuildProgram, [](auto...) { return CL_BUILD_PROGRAM_FAILURE; });
  HOOK(clCompileProgram, [](auto...) { return CL_COMPILE_PROGRAM_FAILURE; });
  HOOK(clGetProgramBuildInfo, [](auto next, cl_program program, cl_device_id device, cl_uint name,
                                 auto... result) {
    return name == CL_PROGRAM_BUILD_LOG ? answerText("", result...) : next(program, device, name, result...);
  });
}

FAULT(fp64_invalid_binary) {
  HOOK(clBuildProgram,
       [](auto next, cl_program program, cl_uint count, auto devices, const char* options, auto... rest) {
         const bool fp64 =
             options != nullptr && std::string_view(options).find("FP64=1") != std::string_view::npos;
         return fp64 ? CL_INVALID_BINARY : next(program, count, devices, options, rest...);
       });
}

FAULT(il_kernel_renamed) {
  HOOK(clGetProgramInfo, [&il = trackIlPrograms()](auto next, cl_program program, cl_uint name,
                                                   auto... result) {
    if (name != CL_PROGRAM_KERNEL_NAMES || !il.contains(program)) return next(program, name, result...);
    std::string names(4096, '\0');
    next(program, name, names.size(), names.data(), nullptr);
    return answerText(replaced(names.erase(names.find('\0')), "window_level", "window_level.1"), result...);
  });
}

FAULT(il_arguments_doubled) {
  const auto isAffected = [&il = trackIlPrograms()](cl_kernel kernel) {
    return kernelName(kernel) == "window_level" && il.contains(programOf(kernel));
  };
  // "silently" leaves the query right, so that only the launch shows the fault.
  HOOK(clGetKernelInfo, [=](auto next, cl_kernel kernel, cl_uint name, auto... result) {
    const bool doubled = name == CL_KERNEL_NUM_ARGS && argument != "silently" && isAffected(kernel);
    return doubled ? answerValue(cl_uint{8}, result...) : next(kernel, name, result...);
  });
  HOOK(clEnqueueNDRangeKernel, [=](auto next, cl_command_queue queue, cl_kernel kernel, auto... rest) {
    return isAffected(kernel) ? CL_INVALID_KERNEL_ARGS : next(queue, kernel, rest...);
  });
}

FAULT(queue_refused) {
  const auto refuseDevice = [](auto, cl_context, cl_device_id, auto, cl_int* errcode) {
    return refuse(CL_INVALID_DEVICE, errcode);
  };
  HOOK(clCreateCommandQueue, refuseDevice);
  HOOK(clCreateCommandQueueWithProperties, refuseDevice);
}

}  // namespace
}  // namespace faulty
