// Faults in queries, launches, events, programs and lifetimes, each limited to one function or condition.
#include <algorithm>
#include <array>
#include <cstring>
#include <vector>

#include "tests/faulty_driver/fault.hpp"

namespace faulty {
namespace {

FAULT(type_alignment_small) {
  HOOK(clGetDeviceInfo, [](auto next, cl_device_id device, cl_uint name, auto... result) {
    return name == CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE ? answerValue(cl_uint{16}, result...)
                                                      : next(device, name, result...);
  });
}

FAULT(queue_properties_narrow) {
  HOOK(clGetCommandQueueInfo, [](auto next, cl_command_queue queue, cl_uint name, auto... result) {
    if (name != CL_QUEUE_PROPERTIES) return next(queue, name, result...);
    cl_command_queue_properties properties = 0;
    next(queue, name, sizeof properties, &properties, nullptr);
    return answerValue(static_cast<cl_uint>(properties), result...);
  });
}

FAULT(argument_const_lost) {
  HOOK(clGetKernelArgInfo, [](auto next, cl_kernel kernel, cl_uint index, cl_uint name, auto... result) {
    if (name != CL_KERNEL_ARG_TYPE_QUALIFIER) return next(kernel, index, name, result...);
    cl_kernel_arg_type_qualifier qualifiers = 0;
    next(kernel, index, name, sizeof qualifiers, &qualifiers, nullptr);
    return answerValue(qualifiers & ~cl_bitfield{CL_KERNEL_ARG_TYPE_CONST}, result...);
  });
}

// The query hides it, so that only sampling shows it.
FAULT(sampler_not_mirrored) {
  HOOK(clCreateSampler, [](auto next, cl_context context, cl_bool normalized, cl_uint mode, auto... rest) {
    return next(context, normalized, mode == CL_ADDRESS_MIRRORED_REPEAT ? CL_ADDRESS_REPEAT : mode, rest...);
  });
  HOOK(clGetSamplerInfo, [](auto next, cl_sampler sampler, cl_uint name, auto... result) {
    return name == CL_SAMPLER_ADDRESSING_MODE ? answerValue(cl_uint{CL_ADDRESS_MIRRORED_REPEAT}, result...)
                                              : next(sampler, name, result...);
  });
}

FAULT(groups_in_16_bits) {
  HOOK(clEnqueueNDRangeKernel, [](auto next, cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                  const size_t* offset, const size_t* global, auto... rest) {
    if (dimensions != 3 || global == nullptr) return next(queue, kernel, dimensions, offset, global, rest...);
    const std::array cut{global[0], global[1], global[2] % 65536};
    return next(queue, kernel, dimensions, offset, cut.data(), rest...);
  });
}

FAULT(large_argument_cut) {
  HOOK(clSetKernelArg, [](auto next, cl_kernel kernel, cl_uint index, size_t size, const void* value) {
    if (value == nullptr || size <= 64) return next(kernel, index, size, value);
    std::vector<char> cut(size);
    std::memcpy(cut.data(), value, 64);
    return next(kernel, index, size, cut.data());
  });
}

FAULT(clone_is_the_original) {
  HOOK(clCloneKernel, [](auto, cl_kernel kernel, cl_int* errcode) {
    const cl_int code = real().clRetainKernel(kernel);
    if (errcode != nullptr) *errcode = code;
    return kernel;
  });
}

FAULT(copy_waits_for_first_event) {
  HOOK(clEnqueueCopyBuffer, [](auto next, cl_command_queue queue, cl_mem from, cl_mem to, size_t fromOffset,
                               size_t toOffset, size_t size, cl_uint count, auto... rest) {
    return next(queue, from, to, fromOffset, toOffset, size, std::min(count, 1U), rest...);
  });
}

FAULT(barrier_forgets_list) {
  HOOK(clEnqueueBarrierWithWaitList, [](auto next, cl_command_queue queue, cl_uint, auto, cl_event* event) {
    return next(queue, 0, nullptr, event);
  });
}

FAULT(late_callback_lost) {
  HOOK(clSetEventCallback, [](auto next, cl_event event, auto... rest) {
    cl_int status = CL_QUEUED;
    real().clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr);
    return status == CL_COMPLETE ? CL_SUCCESS : next(event, rest...);
  });
}

FAULT(profiling_in_microseconds) {
  HOOK(clGetEventProfilingInfo, [](auto next, cl_event event, cl_uint name, auto... result) {
    cl_ulong time = 0;
    const cl_int code = next(event, name, sizeof time, &time, nullptr);
    return code == CL_SUCCESS ? answerValue(time / 1000, result...) : code;
  });
}

FAULT(build_log_empty) {
  HOOK(clGetProgramBuildInfo, [](auto next, cl_program program, cl_device_id device, cl_uint name,
                                 auto... result) {
    return name == CL_PROGRAM_BUILD_LOG ? answerText("", result...) : next(program, device, name, result...);
  });
}

FAULT(rebuild_skipped) {
  HOOK(clBuildProgram,
       [](auto next, cl_program program, cl_uint count, const cl_device_id* devices, auto... rest) {
         cl_build_status status = CL_BUILD_NONE;
         if (count == 1)
           real().clGetProgramBuildInfo(program, *devices, CL_PROGRAM_BUILD_STATUS, sizeof status, &status,
                                        nullptr);
         return status == CL_BUILD_SUCCESS ? CL_SUCCESS : next(program, count, devices, rest...);
       });
}

FAULT(library_refused) {
  HOOK(clLinkProgram,
       [](auto next, cl_context context, cl_uint count, auto devices, const char* options, cl_uint inputs,
          auto programs, auto notify, void* data, cl_int* errcode) -> cl_program {
         if (options != nullptr && std::strstr(options, "-create-library") != nullptr)
           return refuse(CL_INVALID_LINKER_OPTIONS, errcode);
         return next(context, count, devices, options, inputs, programs, notify, data, errcode);
       });
}

FAULT(short_constant_ignored) {
  HOOK(clSetProgramSpecializationConstant,
       [](auto next, cl_program program, cl_uint id, size_t size, auto value) {
         return size == 2 ? CL_SUCCESS : next(program, id, size, value);
       });
}

FAULT(sampler_release_ignored) {
  HOOK(clReleaseSampler, [](auto...) { return CL_SUCCESS; });
}

FAULT(context_destructor_early) {
  HOOK(clSetContextDestructorCallback, [](auto, cl_context context, auto notify, void* data) {
    notify(context, data);
    return CL_SUCCESS;
  });
}

}  // namespace
}  // namespace faulty
