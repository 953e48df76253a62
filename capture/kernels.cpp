#include "capture/kernels.hpp"

#include "capture/registry.hpp"
#include "core/system/text.hpp"

namespace clgate::capture {
namespace {

auto& kernels() { return Registry<cl_kernel, KernelState>::instance(); }

void noteKernel(const Table& next, cl_kernel kernel, cl_program program) {
  KernelOrigin origin{buildOf(program), queryText(next.clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME)};
  origin.id = digest(origin.build.id + origin.name);
  kernels().put(kernel,
                {std::make_shared<KernelOrigin>(origin),
                 std::vector<SetArgument>(query<cl_uint>(next.clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS))});
}

void noteArgument(cl_kernel kernel, cl_uint index, SetArgument argument) {
  kernels().with([&](auto& states) { states.at(kernel).arguments.at(index) = std::move(argument); });
}

cl_int createAll(const Table& next, cl_program program, cl_uint capacity, cl_kernel* made, cl_uint* count) {
  cl_uint own = 0;
  cl_uint* total = count == nullptr && made != nullptr ? &own : count;
  const cl_int code = next.clCreateKernelsInProgram(program, capacity, made, total);
  for (cl_uint i = 0; code == CL_SUCCESS && made != nullptr && i < std::min(*total, capacity); ++i)
    quietly([&] { noteKernel(next, made[i], program); });
  return code;
}

}  // namespace

std::optional<KernelState> stateOf(cl_kernel kernel) { return kernels().find(kernel); }

Hooks kernelHooks() {
  return {
      after<&Table::clCreateKernel>([](const Table& next, cl_kernel made, cl_program program, auto...) {
        noteKernel(next, made, program);
      }),
      replacing<&Table::clCreateKernelsInProgram>(
          [](const Table& next, auto... all) { return createAll(next, all...); }),
      after<&Table::clCloneKernel>([](const Table&, cl_kernel made, cl_kernel original, cl_int*) {
        kernels().put(made, stateOf(original).value());
      }),
      after<&Table::clSetKernelArg>(
          [](const Table&, cl_int, cl_kernel kernel, cl_uint index, size_t size, const void* value) {
            noteArgument(kernel, index,
                         value == nullptr ? SetArgument(SizeAlone{size})
                                          : std::string(static_cast<const char*>(value), size));
          }),
      after<&Table::clSetKernelArgSVMPointer>(
          [](const Table&, cl_int, cl_kernel kernel, cl_uint index, const void* address) {
            noteArgument(kernel, index, SvmAddress{address});
          }),
      after<&Table::clSetKernelExecInfo>([](const Table&, cl_int, cl_kernel kernel, cl_kernel_exec_info what,
                                            size_t size, const void* value) {
        const bool reaches = (what == CL_KERNEL_EXEC_INFO_SVM_PTRS && size > 0) ||
                             (what == CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM &&
                              *static_cast<const cl_bool*>(value) != CL_FALSE);
        if (reaches) kernels().with([&](auto& states) { states.at(kernel).hasIndirectPointers = true; });
      }),
  };
}

}  // namespace clgate::capture
