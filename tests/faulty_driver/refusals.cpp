// Faults in how a call that is not valid gets refused.
#include <cstring>

#include "tests/faulty_driver/fault.hpp"

namespace faulty {
namespace {

FAULT(empty_buffer_wrong_code) {
  HOOK(clCreateBuffer,
       [](auto next, cl_context context, cl_mem_flags flags, size_t size, void* host,
          cl_int* errcode) -> cl_mem {
         return size == 0 ? refuse(CL_INVALID_VALUE, errcode) : next(context, flags, size, host, errcode);
       });
}

FAULT(empty_buffer_unlisted_code) {
  HOOK(clCreateBuffer,
       [](auto next, cl_context context, cl_mem_flags flags, size_t size, void* host,
          cl_int* errcode) -> cl_mem {
         return size == 0 ? refuse(CL_INVALID_IMAGE_SIZE, errcode)
                          : next(context, flags, size, host, errcode);
       });
}

FAULT(refused_buffer_returned) {
  HOOK(clCreateBuffer,
       [](auto next, cl_context context, cl_mem_flags flags, size_t size, void* host, cl_int* errcode) {
         cl_mem made = next(context, flags, size, host, errcode);
         return size == 0 ? next(context, flags, 1, host, nullptr) : made;
       });
}

FAULT(refusal_without_errcode) {
  HOOK(clCreateKernel, [](auto next, cl_program program, const char* name, cl_int* errcode) -> cl_kernel {
    return name == nullptr ? nullptr : next(program, name, errcode);
  });
}

FAULT(overlapping_copy_accepted) {
  HOOK(clEnqueueCopyBuffer, [](auto next, auto... arguments) {
    const cl_int code = next(arguments...);
    return code == CL_MEM_COPY_OVERLAP ? CL_SUCCESS : code;
  });
}

// The part that fits is written before the error is found.
FAULT(refused_write_is_partly_done) {
  HOOK(clEnqueueWriteBuffer, [](auto next, cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                size_t offset, size_t size, const void* from, auto... events) {
    const cl_int code = next(queue, buffer, blocking, offset, size, from, events...);
    if (code == CL_INVALID_VALUE && from != nullptr)
      next(queue, buffer, CL_TRUE, offset, 1, from, 0, nullptr, nullptr);
    return code;
  });
}

FAULT(refused_read_clears_host) {
  HOOK(clEnqueueReadBuffer, [](auto next, cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                               size_t offset, size_t size, void* to, auto... events) {
    const cl_int code = next(queue, buffer, blocking, offset, size, to, events...);
    if (code == CL_INVALID_OPERATION) std::memset(to, 0, size);
    return code;
  });
}

FAULT(refused_write_clears_image) {
  HOOK(clEnqueueWriteImage, [](auto next, cl_command_queue queue, cl_mem image, cl_bool blocking, auto origin,
                               auto region, auto... rest) {
    const cl_int code = next(queue, image, blocking, origin, region, rest...);
    const cl_uint4 black{};
    if (code == CL_INVALID_OPERATION)
      real().clEnqueueFillImage(queue, image, &black, origin, region, 0, nullptr, nullptr);
    return code;
  });
}

FAULT(refused_fill_returns_event) {
  HOOK(clEnqueueFillBuffer,
       [](auto next, cl_command_queue queue, cl_mem buffer, const void* pattern, size_t patternSize,
          size_t offset, size_t size, cl_uint count, const cl_event* waitList, cl_event* event) {
         if (patternSize == 3) real().clEnqueueMarkerWithWaitList(queue, 0, nullptr, event);
         return next(queue, buffer, pattern, patternSize, offset, size, count, waitList, event);
       });
}

FAULT(refused_query_overruns) {
  HOOK(clGetMemObjectInfo,
       [](auto next, cl_mem object, cl_mem_info name, size_t size, void* value, size_t* returned) {
         if (name == CL_MEM_FLAGS && size == 7) next(object, name, 8, value, nullptr);
         return next(object, name, size, value, returned);
       });
}

FAULT(refused_argument_is_kept) {
  HOOK(clSetKernelArg, [](auto next, cl_kernel kernel, cl_uint index, size_t size, const void* value) {
    const cl_int code = next(kernel, index, size, value);
    if (code == CL_INVALID_ARG_SIZE && size == 8) next(kernel, index, 4, value);
    return code;
  });
}

FAULT(failed_build_has_no_status) {
  HOOK(clGetProgramBuildInfo, [](auto next, cl_program program, cl_device_id device,
                                 cl_program_build_info name, size_t size, void* value, size_t* returned) {
    const cl_int code = next(program, device, name, size, value, returned);
    auto* status = static_cast<cl_build_status*>(value);
    if (code == CL_SUCCESS && name == CL_PROGRAM_BUILD_STATUS && status != nullptr &&
        *status == CL_BUILD_ERROR)
      *status = CL_BUILD_NONE;
    return code;
  });
}

// With the right code for every call that is not valid.
FAULT(every_fill_refused) {
  HOOK(clEnqueueFillBuffer, [](auto next, auto... arguments) {
    const cl_int code = next(arguments...);
    return code == CL_SUCCESS ? CL_INVALID_VALUE : code;
  });
}

// No case gets as far as the call that it is about.
FAULT(no_sub_buffers) {
  HOOK(clCreateSubBuffer,
       [](auto, cl_mem, cl_mem_flags, cl_buffer_create_type, const void*, cl_int* errcode) -> cl_mem {
         return refuse(CL_OUT_OF_RESOURCES, errcode);
       });
}

}  // namespace
}  // namespace faulty
