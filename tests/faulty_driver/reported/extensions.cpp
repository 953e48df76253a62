// Reported faults of extensions.
#include <CL/cl_ext.h>

#include <array>
#include <numeric>

#include "tests/faulty_driver/reported/common.hpp"

namespace faulty::reported {
namespace {

// As HOOK, for a function that is looked up by name and returns an error code.
template <class... Parameters, class Replacement>
void hookExtension(const std::string& name, Replacement replacement) {
  static std::atomic<cl_int (*)(Parameters...)> original;
  static const auto* const stored = new Replacement(replacement);
  HOOK(clGetExtensionFunctionAddressForPlatform, [=](auto next, cl_platform_id platform, const char* wanted) {
    void* found = next(platform, wanted);
    if (found == nullptr || wanted == nullptr || name != wanted) return found;
    original = reinterpret_cast<cl_int (*)(Parameters...)>(found);
    return reinterpret_cast<void*>(
        +[](Parameters... arguments) -> cl_int { return (*stored)(original.load(), arguments...); });
  });
}

// cl_khr_suggested_local_work_size, for a kernel with reqd_work_group_size: the suggestion comes from the
// global size alone. Adapted: reported for Intel's forerunner of the extension; the sizes are the largest
// powers of two that divide the global size, up to 256 work-items.
// https://github.com/intel/compute-runtime/commit/074fc1d60f
FAULT(reported_suggestion_ignores_required_size) {
  hookExtension<cl_command_queue, cl_kernel, cl_uint, const size_t*, const size_t*, size_t*>(
      "clGetKernelSuggestedLocalWorkSizeKHR",
      [](auto next, cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t* offset,
         const size_t* global, size_t* local) {
        const cl_int code = next(queue, kernel, dimensions, offset, global, local);
        if (code != CL_SUCCESS || global == nullptr || local == nullptr) return code;
        const auto required = ask<std::array<size_t, 3>>(
            real().clGetKernelWorkGroupInfo, kernel,
            ask<cl_device_id>(real().clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE),
            CL_KERNEL_COMPILE_WORK_GROUP_SIZE);
        size_t room = 256;
        for (cl_uint i = 0; required[0] != 0 && i < dimensions; ++i)
          room /= local[i] = std::gcd(global[i], room);
        return code;
      });
}

// cl_khr_image2d_from_buffer, on a sub-buffer that does not start at zero: the image lies at the start of
// the parent. Adapted: it is made from the parent, and still names the sub-buffer when asked.
// https://github.com/intel/compute-runtime/commit/4c4e682bc7
FAULT(reported_image_ignores_sub_buffer_origin) {
  auto* parts = new Table<cl_mem, cl_mem>;
  const auto create = [=](auto make, const cl_image_desc* description, cl_int* errcode) {
    cl_mem image = make(description, errcode);
    if (image == nullptr || description->image_type != CL_MEM_OBJECT_IMAGE2D) return image;
    cl_mem part = description->buffer;
    if (ask<cl_uint>(real().clGetMemObjectInfo, part, CL_MEM_TYPE) != CL_MEM_OBJECT_BUFFER ||
        ask<size_t>(real().clGetMemObjectInfo, part, CL_MEM_OFFSET) == 0) {
      return image;
    }
    cl_image_desc onParent = *description;
    onParent.buffer = ask<cl_mem>(real().clGetMemObjectInfo, part, CL_MEM_ASSOCIATED_MEMOBJECT);
    cl_mem misplaced = make(&onParent, nullptr);
    if (misplaced == nullptr) return image;
    parts->put(misplaced, part);
    atDestruction(misplaced, [=] {
      parts->take(misplaced);
      real().clReleaseMemObject(image);  // It has kept the sub-buffer alive.
    });
    return misplaced;
  };
  HOOK(clCreateImage, [=](auto next, cl_context context, cl_mem_flags flags, const cl_image_format* format,
                          const cl_image_desc* description, void* host, cl_int* errcode) {
    return create([&](auto* used, cl_int* code) { return next(context, flags, format, used, host, code); },
                  description, errcode);
  });
  HOOK(clCreateImageWithProperties,
       [=](auto next, cl_context context, const cl_mem_properties* list, cl_mem_flags flags,
           const cl_image_format* format, const cl_image_desc* description, void* host, cl_int* errcode) {
         return create(
             [&](auto* used, cl_int* code) { return next(context, list, flags, format, used, host, code); },
             description, errcode);
       });
  const auto naming = [=](cl_uint query) {
    return [=](auto next, cl_mem image, cl_uint name, auto... rest) {
      const auto part = name == query ? parts->get(image) : std::nullopt;
      return part ? answerValue(*part, rest...) : next(image, name, rest...);
    };
  };
  HOOK(clGetMemObjectInfo, naming(CL_MEM_ASSOCIATED_MEMOBJECT));
  HOOK(clGetImageInfo, naming(CL_IMAGE_BUFFER));
}

// cl_intel_unified_shared_memory, asked about a pointer from clSVMAlloc: it is described as an allocation
// of its own, where it should be unknown. Adapted: its type is given as shared.
// https://github.com/pocl/pocl/commit/513e5bf7c
FAULT(reported_usm_query_claims_svm_pointer) {
  const auto find = watchSvm();
  hookExtension<cl_context, const void*, cl_uint, size_t, void*, size_t*>(
      "clGetMemAllocInfoINTEL",
      [=](auto next, cl_context context, const void* pointer, cl_uint name, auto... rest) {
        const cl_int code = next(context, pointer, name, rest...);
        const auto block = find(pointer);
        if (code != CL_SUCCESS || !block || block->context != context) return code;
        if (name == CL_MEM_ALLOC_TYPE_INTEL) return answerValue(cl_uint{CL_MEM_TYPE_SHARED_INTEL}, rest...);
        if (name == CL_MEM_ALLOC_BASE_PTR_INTEL) return answerValue(block->base, rest...);
        return name == CL_MEM_ALLOC_SIZE_INTEL ? answerValue(block->size, rest...) : code;
      });
}

// cl_khr_command_buffer, asked for a buffer's queues: it gives the address of its list, not what is in it.
// https://github.com/pocl/pocl/commit/b3d03c9e2
FAULT(reported_command_buffer_gives_queue_list_address) {
  auto* lists = new Table<void*, cl_command_queue>;
  hookExtension<void*, cl_uint, size_t, void*, size_t*>(
      "clGetCommandBufferInfoKHR",
      [=](auto next, void* buffer, cl_uint name, size_t size, void* value, size_t* returned) {
        const cl_int code = next(buffer, name, size, value, returned);
        if (code != CL_SUCCESS || name != CL_COMMAND_BUFFER_QUEUES_KHR || value == nullptr) return code;
        lists->put(buffer, *static_cast<cl_command_queue*>(value));
        return answerValue(lists->with([&](auto& all) { return &all[buffer]; }), size, value, nullptr);
      });
}

}  // namespace
}  // namespace faulty::reported
