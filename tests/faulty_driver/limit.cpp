// Faults that show only where a limit is used in full, and drivers whose limits are smaller.
#include <algorithm>
#include <map>
#include <vector>

#include "tests/faulty_driver/fault.hpp"

namespace faulty {
namespace {

template <class T>
T needOf(cl_kernel kernel, cl_kernel_work_group_info name) {
  T value{};
  real().clGetKernelWorkGroupInfo(kernel, nullptr, name, sizeof value, &value, nullptr);
  return value;
}

template <class T>
void editKernelNeed(cl_kernel_work_group_info edited, const std::function<T(cl_kernel, T)>& edit) {
  HOOK(clGetKernelWorkGroupInfo, [=](auto next, cl_kernel kernel, auto device, auto name, auto... result) {
    return name == edited ? answerValue(edit(kernel, needOf<T>(kernel, name)), result...)
                          : next(kernel, device, name, result...);
  });
}

// Refuses a launch that has more than this share of the local memory, in percent.
FAULT(local_memory_usable) {
  HOOK(clEnqueueNDRangeKernel, [=](auto next, cl_command_queue queue, cl_kernel kernel, auto... rest) {
    cl_device_id device = nullptr;
    real().clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(void*), &device, nullptr);
    cl_ulong all = 0;
    real().clGetDeviceInfo(device, CL_DEVICE_LOCAL_MEM_SIZE, sizeof all, &all, nullptr);
    const bool fits = 100 * needOf<cl_ulong>(kernel, CL_KERNEL_LOCAL_MEM_SIZE) <= std::stoul(argument) * all;
    return fits ? next(queue, kernel, rest...) : CL_OUT_OF_RESOURCES;
  });
}

// Builds whose options hold the argument.
FAULT(no_resources_for_build) {
  HOOK(clBuildProgram,
       [=](auto next, cl_program program, cl_uint count, auto devices, const char* options, auto... rest) {
         const bool isRefused =
             options != nullptr && std::string_view(options).find(argument) != std::string_view::npos;
         return isRefused ? CL_OUT_OF_RESOURCES : next(program, count, devices, options, rest...);
       });
}

FAULT(kernel_groups_halved) {
  editKernelNeed<size_t>(CL_KERNEL_WORK_GROUP_SIZE, [](cl_kernel, size_t items) { return items / 2; });
}

// As a driver that takes these limits from the memory that is free: the argument is their value.
FAULT(limits_from_free_memory) {
  HOOK(clGetDeviceInfo, [=](auto next, cl_device_id device, cl_device_info name, auto... result) {
    const bool follows =
        name == CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE || name == CL_DEVICE_IMAGE_MAX_BUFFER_SIZE;
    return follows ? answerValue<cl_ulong>(std::stoul(argument), result...) : next(device, name, result...);
  });
}

FAULT(largest_group_refused_with_local_memory) {
  HOOK(clEnqueueNDRangeKernel, [](auto next, cl_command_queue queue, cl_kernel kernel, cl_uint axes,
                                  auto offset, auto global, const size_t* local, auto... events) {
    const bool isLargest = local != nullptr && local[0] == needOf<size_t>(kernel, CL_KERNEL_WORK_GROUP_SIZE);
    if (isLargest && needOf<cl_ulong>(kernel, CL_KERNEL_LOCAL_MEM_SIZE) > 65536)
      return CL_INVALID_WORK_GROUP_SIZE;
    return next(queue, kernel, axes, offset, global, local, events...);
  });
}

FAULT(group_depth_has_6_bits) {
  HOOK(clEnqueueNDRangeKernel, [](auto next, cl_command_queue queue, cl_kernel kernel, cl_uint axes,
                                  auto offset, auto global, const size_t* local, auto... events) {
    if (axes != 3 || local == nullptr) return next(queue, kernel, axes, offset, global, local, events...);
    const std::vector<size_t> cut{local[0], local[1], (local[2] - 1) % 64 + 1};
    return next(queue, kernel, axes, offset, global, cut.data(), events...);
  });
}

FAULT(local_size_never_shrinks) {
  editKernelNeed<cl_ulong>(CL_KERNEL_LOCAL_MEM_SIZE, [](cl_kernel kernel, cl_ulong bytes) {
    static std::map<cl_kernel, cl_ulong> most;
    // So that no later kernel gets its handle.
    real().clRetainKernel(kernel);
    return most[kernel] = std::max(most[kernel], bytes);
  });
}

FAULT(staged_local_size_counted_twice) {
  editKernelNeed<cl_ulong>(CL_KERNEL_LOCAL_MEM_SIZE, [](cl_kernel kernel, cl_ulong bytes) {
    return kernelName(kernel) == "staged" ? 2 * bytes : bytes;
  });
}

// The table of samplers has a place too few, so a kernel's later samplers are all its 15th.
FAULT(fifteen_samplers) {
  static std::vector<cl_sampler> made;
  HOOK(clCreateSampler, [](auto next, auto... rest) { return made.emplace_back(next(rest...)); });
  HOOK(clCreateSamplerWithProperties,
       [](auto next, auto... rest) { return made.emplace_back(next(rest...)); });
  HOOK(clSetKernelArg, [](auto next, cl_kernel kernel, cl_uint index, size_t size, const void* value) {
    const bool isLate = made.size() > 15 && size == sizeof(void*) && value != nullptr &&
                        std::count(made.begin() + 15, made.end(), *static_cast<const cl_sampler*>(value)) > 0;
    return next(kernel, index, size, isLate ? &made[14] : value);
  });
}

FAULT(last_argument_word_lost) {
  HOOK(clSetKernelArg, [](auto next, cl_kernel kernel, cl_uint index, size_t size, const void* value) {
    if (value == nullptr || size < 1000) return next(kernel, index, size, value);
    std::string cut(static_cast<const char*>(value), size - 4);
    cut.resize(size);
    return next(kernel, index, size, cut.data());
  });
}

// Of the lines that fill the buffer of printf, the one with this number is lost.
FAULT(printf_loses_line) {
  rewriteSource([=](const std::string& text) {
    return replaced(text, "printf(\"%08x", "if (i != " + argument + ") printf(\"%08x");
  });
}

FAULT(image_row_has_12_bits) {
  HOOK(clEnqueueWriteImage, [](auto next, cl_command_queue queue, cl_mem image, cl_bool blocking,
                               const size_t* origin, auto... rest) {
    const std::vector<size_t> cut{origin[0], origin[1] % 4096, origin[2]};
    return next(queue, image, blocking, cut.data(), rest...);
  });
}

FAULT(widest_image_refused) {
  HOOK(clCreateImage,
       [](auto next, cl_context context, auto flags, auto format, const cl_image_desc* size, void* host,
          cl_int* errcode) -> cl_mem {
         if (size->image_width >= 8192) return refuse(CL_INVALID_IMAGE_SIZE, errcode);
         return next(context, flags, format, size, host, errcode);
       });
}

FAULT(read_only_sub_buffer_starts_at_zero) {
  HOOK(clCreateSubBuffer,
       [](auto next, cl_mem parent, cl_mem_flags flags, auto type, const void* info, auto errcode) {
         cl_buffer_region region = *static_cast<const cl_buffer_region*>(info);
         if ((flags & CL_MEM_READ_ONLY) != 0) region.origin = 0;
         return next(parent, flags, type, &region, errcode);
       });
}

FAULT(sub_group_count_is_short) {
  HOOK(clGetKernelSubGroupInfo, [](auto next, cl_kernel kernel, auto device, auto name, size_t inputSize,
                                   auto input, size_t size, void* value, size_t* returned) {
    const cl_int code = next(kernel, device, name, inputSize, input, size, value, returned);
    if (name == CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE && value != nullptr) --*static_cast<size_t*>(value);
    return code;
  });
}

FAULT(largest_packet_refused) {
  HOOK(clCreatePipe,
       [](auto next, cl_context context, auto flags, cl_uint bytes, cl_uint count, auto list,
          cl_int* errcode) -> cl_mem {
         return bytes >= 1024 ? refuse(CL_INVALID_PIPE_SIZE, errcode)
                              : next(context, flags, bytes, count, list, errcode);
       });
}

}  // namespace
}  // namespace faulty
