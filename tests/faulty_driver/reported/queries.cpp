// Reported faults of queries and limits.
#include "tests/faulty_driver/reported/common.hpp"

namespace faulty::reported {
namespace {

// A kernel's __local arguments have been given sizes: CL_KERNEL_LOCAL_MEM_SIZE leaves them out.
// Adapted: the answer is taken from a fresh kernel of the same name.
// https://github.com/intel/compute-runtime/commit/b1a50104a8
FAULT(reported_local_size_omits_arguments) {
  HOOK(clGetKernelWorkGroupInfo,
       [](auto next, cl_kernel kernel, cl_device_id device, cl_uint name, auto... rest) {
         const cl_int code = next(kernel, device, name, rest...);
         if (code != CL_SUCCESS || name != CL_KERNEL_LOCAL_MEM_SIZE) return code;
         cl_kernel fresh =
             real().clCreateKernel(ask<cl_program>(real().clGetKernelInfo, kernel, CL_KERNEL_PROGRAM),
                                   kernelName(kernel).c_str(), nullptr);
         if (fresh == nullptr) return code;
         real().clGetKernelWorkGroupInfo(fresh, device, name, rest...);
         real().clReleaseKernel(fresh);
         return code;
       });
}

// A program is built for only some of its devices: CL_PROGRAM_BINARY_SIZES has entries for those alone,
// and no longer lines up with CL_PROGRAM_DEVICES. Adapted: CL_PROGRAM_BINARIES, which had the same fault,
// is only given the shorter size, and is then filled from the packed list.
// https://github.com/pocl/pocl/commit/d599ad9e9
FAULT(reported_binaries_skip_unbuilt_devices) {
  HOOK(clGetProgramInfo,
       [](auto next, cl_program program, cl_uint name, size_t size, void* value, size_t* returned) {
         if (name != CL_PROGRAM_BINARY_SIZES && name != CL_PROGRAM_BINARIES) {
           return next(program, name, size, value, returned);
         }
         std::vector<size_t> sizes(ask<cl_uint>(real().clGetProgramInfo, program, CL_PROGRAM_NUM_DEVICES));
         if (sizes.size() > 1) {
           real().clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizes.size() * sizeof(size_t),
                                   sizes.data(), nullptr);
         }
         std::vector<size_t> built = sizes;
         if (std::erase(built, 0) == 0 || built.empty()) return next(program, name, size, value, returned);
         const size_t bytes = built.size() * sizeof(size_t);
         if (name == CL_PROGRAM_BINARY_SIZES) {
           return answer({reinterpret_cast<char*>(built.data()), bytes}, size, value, returned);
         }
         if (value != nullptr && size < bytes) return CL_INVALID_VALUE;
         if (returned != nullptr) *returned = bytes;
         if (value == nullptr) return CL_SUCCESS;
         std::vector<void*> spread(sizes.size());
         auto* packed = static_cast<void**>(value);
         for (size_t i = 0; i < sizes.size(); ++i) spread[i] = sizes[i] == 0 ? nullptr : *packed++;
         return next(program, name, spread.size() * sizeof(void*), spread.data(), nullptr);
       });
}

// clGetKernelWorkGroupInfo is asked only how large its answer is: it says zero bytes.
// https://github.com/CNugteren/CLTune/issues/43
FAULT(reported_work_group_query_has_no_size) {
  HOOK(clGetKernelWorkGroupInfo, [](auto next, cl_kernel kernel, cl_device_id device, cl_uint name,
                                    size_t size, void* value, size_t* returned) {
    const cl_int code = next(kernel, device, name, size, value, returned);
    if (code == CL_SUCCESS && value == nullptr && returned != nullptr) *returned = 0;
    return code;
  });
}

// A sub-buffer of a buffer small enough to be pooled is asked for CL_MEM_OFFSET more than once: every
// query takes the parent's place in the pool off the stored offset again.
// Adapted: that place is always 512, and only the answers suffer, not the addresses.
// https://github.com/intel/compute-runtime/commit/7a09c51f3d
FAULT(reported_offset_shrinks_with_each_query) {
  constexpr size_t largestPooled = 4096, placeInPool = 512;
  auto* queries = new Table<cl_mem, size_t>;
  HOOK(clCreateSubBuffer, [=](auto next, cl_mem parent, auto... rest) {
    cl_mem part = next(parent, rest...);
    if (part != nullptr && ask<size_t>(real().clGetMemObjectInfo, parent, CL_MEM_SIZE) <= largestPooled &&
        !(ask<cl_mem_flags>(real().clGetMemObjectInfo, parent, CL_MEM_FLAGS) & CL_MEM_USE_HOST_PTR)) {
      queries->put(part, 0);
      atDestruction(part, [=] { queries->take(part); });
    }
    return part;
  });
  HOOK(clGetMemObjectInfo, [=](auto next, cl_mem memory, cl_uint name, size_t size, void* value,
                               size_t* returned) {
    const cl_int code = next(memory, name, size, value, returned);
    if (code != CL_SUCCESS || name != CL_MEM_OFFSET) return code;
    const size_t earlier = queries->with([&](auto& all) { return all.contains(memory) ? all[memory]++ : 0; });
    if (earlier == 0) return code;
    const auto offset = ask<size_t>(real().clGetMemObjectInfo, memory, name);
    return answerValue(offset - earlier * placeInPool, size, value, returned);
  });
}

}  // namespace
}  // namespace faulty::reported
