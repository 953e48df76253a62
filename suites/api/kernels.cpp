#include "suites/api/error_table.hpp"

namespace clgate::api_cases {
namespace {

struct KernelCreationArguments : ValidObjects {
  using ValidObjects::ValidObjects;
  cl_program owner = sharedProgram();
  const char* name = "mark";
  std::array<cl_kernel, 8> made{};
  cl_uint capacity = 3;
};

void createAllKernels(KernelCreationArguments& a) {
  a.sideEffect = [&a] {
    return a.made.at(a.capacity) == nullptr ? "" : "wrote past the size that it was given";
  };
  if (clCreateKernelsInProgram(a.owner, a.capacity, a.made.data(), nullptr) != CL_SUCCESS) return;
  for (cl_kernel one : a.made) {
    if (one != nullptr) a.undo.emplace_back([one] { clReleaseKernel(one); });
  }
}

const ErrorConditions<KernelCreationArguments> kOwnerConditions{
    {"program_null/loader", CL_INVALID_PROGRAM, [](auto& a) { a.owner = nullptr; }},
    {"program_not_built", CL_INVALID_PROGRAM_EXECUTABLE,
     [](auto& a) { a.owner = a.unbuiltProgram("kernel void mark() {}"); }},
    {"program_only_compiled", CL_INVALID_PROGRAM_EXECUTABLE,
     [](auto& a) { a.owner = a.compiled(a.unbuiltProgram("kernel void mark() {}")); }},
};

void kernelCreation(ErrorRows& rows) {
  rows.of<KernelCreationArguments>("clCreateKernel", nullptr,
                                   [](auto& a) { clCreateKernel(a.owner, a.name, nullptr); })
      .with(kOwnerConditions)
      .with({
          {"name_null", CL_INVALID_VALUE, [](auto& a) { a.name = nullptr; }},
          {"name_unknown", CL_INVALID_KERNEL_NAME, [](auto& a) { a.name = "absent"; }},
          {"name_cut_short", CL_INVALID_KERNEL_NAME, [](auto& a) { a.name = "mar"; }},
      });
  rows.of<KernelCreationArguments>("clCreateKernelsInProgram", nullptr, createAllKernels)
      .with(kOwnerConditions)
      .with({{"capacity_too_small", CL_INVALID_VALUE, [](auto& a) { a.capacity = 2; }}});
  rows.calls("clCloneKernel", {{"kernel_null/loader", CL_INVALID_KERNEL,
                                [](ValidObjects&) { clCloneKernel(nullptr, nullptr); }}});
}

struct KernelSetting : ValidObjects {
  using ValidObjects::ValidObjects;
  cl_kernel subject = nullptr;
  cl_uint index = 0;
  // Holds a handle, with room for a size that is too large.
  std::array<void*, 2> held{};
  const void* value = held.data();
  size_t size = sizeof(void*);
  cl_kernel_exec_info name = CL_KERNEL_EXEC_INFO_SVM_PTRS;

  void aim(cl_program owner, const char* kernelName, cl_uint argument, void* handle) {
    subject = kernelOf(owner, kernelName);
    index = argument;
    held[0] = handle;
    sideEffect = nullptr;
  }

  void aimAtImages(cl_uint argument, void* handle) {
    require("images");
    aim(sharedProgram("api/images.cl"), "takes_images", argument, handle);
  }
};

void markWithBuffer(KernelSetting& a) { a.aim(a.sharedProgram(), "mark", 0, a.buffer()); }
void markWithSvm(KernelSetting& a) { a.aim(a.sharedProgram(), "mark", 0, a.svm()); }
void markWithHostMemory(KernelSetting& a) { a.aim(a.sharedProgram(), "mark", 0, a.host()); }

// A refused argument must leave the earlier ones in place.
void markWithAllArguments(KernelSetting& a) {
  markWithBuffer(a);
  const cl_uint scalar = 7;
  cl_mem out = a.buffer();
  must(clSetKernelArg(a.subject, 0, sizeof(cl_mem), &out));
  must(clSetKernelArg(a.subject, 1, sizeof scalar, &scalar));
  a.sideEffect = [=, on = a.queue, launched = a.subject] {
    const size_t one = 1;
    cl_uint stored = 0;
    clEnqueueNDRangeKernel(on, launched, 1, nullptr, &one, &one, 0, nullptr, nullptr);
    if (tolerate({CL_INVALID_KERNEL_ARGS})) return "unset an argument";
    must(clEnqueueReadBuffer(on, out, CL_TRUE, 0, sizeof stored, &stored, 0, nullptr, nullptr));
    return stored == scalar ? "" : "changed an argument";
  };
}

void passHostQueue(KernelSetting& a) {
  require("device_queues");
  const char* options = newerLanguage();
  a.aim(a.built(a.unbuiltProgram("kernel void takes_queue(queue_t unused) {}"), options), "takes_queue", 0,
        a.queue);
}

void passEmptyLocalMemory(KernelSetting& a) {
  requireAtMost(300);
  a.aim(a.sharedProgram(), "takes_local", 0, nullptr);
  a.value = nullptr;
  a.size = 0;
}

// Texts before 3.1 give CL_INVALID_ARG_VALUE for any value that is not valid.
void allowOlderCode(KernelSetting& a) {
  if (device().platformVersion < 310) a.alsoAccepted = {CL_INVALID_ARG_VALUE};
}

const ErrorConditions<KernelSetting> kNullKernel{
    {"kernel_null/loader", CL_INVALID_KERNEL, [](auto& a) { a.subject = nullptr; }}};
const ErrorConditions<KernelSetting> kIndexConditions{
    {"index_past_last", CL_INVALID_ARG_INDEX, [](auto& a) { a.index = 2; }}};

const ErrorConditions<KernelSetting> kObjectArgumentConditions{
    {"image_null", CL_INVALID_MEM_OBJECT, [](auto& a) { a.aimAtImages(0, nullptr); }},
    {"image_value_null", CL_INVALID_MEM_OBJECT,
     [](auto& a) {
       a.aimAtImages(0, nullptr);
       a.value = nullptr;
     }},
    {"buffer_for_image", CL_INVALID_MEM_OBJECT, [](auto& a) { a.aimAtImages(0, a.buffer()); }},
    {"sampler_null", CL_INVALID_SAMPLER, [](auto& a) { a.aimAtImages(2, nullptr); }},
    {"host_queue_for_device_queue", CL_INVALID_DEVICE_QUEUE, passHostQueue},
};

void kernelArguments(ErrorRows& rows) {
  rows.of<KernelSetting>("clSetKernelArg", markWithAllArguments,
                         [](auto& a) { clSetKernelArg(a.subject, a.index, a.size, a.value); })
      .with(kNullKernel)
      .with(kIndexConditions)
      .with(kObjectArgumentConditions, "", allowOlderCode)
      .with({
          {"buffer_other_context", CL_INVALID_CONTEXT, [](auto& a) { a.held[0] = a.other().buffer(); }},
          {"buffer_size_wrong", CL_INVALID_ARG_SIZE, [](auto& a) { a.size *= 2; }},
          {"scalar_too_small", CL_INVALID_ARG_SIZE,
           [](auto& a) {
             a.index = 1;
             a.size = 2;
           }},
          {"scalar_too_large", CL_INVALID_ARG_SIZE,
           [](auto& a) {
             a.index = 1;
             a.size = 8;
           }},
          {"sampler_size_wrong", CL_INVALID_ARG_SIZE,
           [](auto& a) {
             a.aimAtImages(2, a.sampler());
             a.size *= 2;
           }},
          {"local_size_zero", CL_INVALID_ARG_SIZE, passEmptyLocalMemory},
          // The text of 3.1 has no code for these two.
          {"scalar_value_null", CL_INVALID_ARG_VALUE,
           [](auto& a) {
             requireAtMost(300);
             a.index = 1;
             a.size = 4;
             a.value = nullptr;
           }},
          {"local_with_value", CL_INVALID_ARG_VALUE,
           [](auto& a) {
             requireAtMost(300);
             a.aim(a.sharedProgram(), "takes_local", 0, nullptr);
           }},
          {"reads_write_only_image", CL_INVALID_ARG_VALUE,
           [](auto& a) {
             requireVersion(120);
             a.aimAtImages(0, a.image(CL_MEM_WRITE_ONLY));
           }},
          {"writes_read_only_image", CL_INVALID_ARG_VALUE,
           [](auto& a) {
             requireVersion(120);
             a.aimAtImages(1, a.image(CL_MEM_READ_ONLY));
           }},
      });
  rows.of<KernelSetting>("clSetKernelArgSVMPointer", markWithSvm,
                         [](auto& a) { clSetKernelArgSVMPointer(a.subject, a.index, a.held[0]); })
      .with(kNullKernel)
      .with(kIndexConditions)
      .without("svm", CL_INVALID_OPERATION, markWithHostMemory);
}

void allowSystemPointers(KernelSetting& a) {
  static constexpr cl_bool kAllowed = CL_TRUE;
  markWithHostMemory(a);
  a.name = CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM;
  a.value = &kAllowed;
  a.size = sizeof kAllowed;
}

void executionInfo(ErrorRows& rows) {
  rows.of<KernelSetting>("clSetKernelExecInfo", markWithSvm,
                         [](auto& a) { clSetKernelExecInfo(a.subject, a.name, a.size, a.value); })
      .with(kNullKernel)
      .without("svm", CL_INVALID_OPERATION, markWithHostMemory)
      .without("svm_fine_system", CL_INVALID_OPERATION, allowSystemPointers)
      .with({
          {"name_unknown", CL_INVALID_VALUE, [](auto& a) { a.name = kUnknownName; }},
          {"value_null", CL_INVALID_VALUE, [](auto& a) { a.value = nullptr; }},
          {"size_not_whole_pointers", CL_INVALID_VALUE, [](auto& a) { a.size += 1; }},
      });
}

CLGATE_SUITE(KernelErrors, TableCase<ErrorRow>, errorTable({kernelCreation, kernelArguments, executionInfo}));
TEST_P(KernelErrors, Call) { provoke(row()); }

}  // namespace
}  // namespace clgate::api_cases
