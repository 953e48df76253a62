#include "fixtures/device/dispatch.hpp"
#include "fixtures/journal/named_checks.hpp"
#include "suites/api/command_arguments.hpp"

namespace clgate::api_cases {
namespace {

struct LaunchArguments : CommandArguments {
  using CommandArguments::CommandArguments;
  // Room for more dimensions than a device has.
  using Sizes = std::array<size_t, 16>;

  cl_kernel launched = nullptr;
  cl_uint dimensions = 3;
  Sizes offset{};
  Sizes global{4, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};
  Sizes local{1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};
  const size_t* offsetPointer = nullptr;
  const size_t* globalPointer = global.data();
  size_t* localPointer = local.data();

  // Sets all arguments of `mark`, or only its buffer.
  void useMark(bool complete = true) {
    launched = kernelOf(sharedProgram(), "mark");
    cl_mem out = buffer();
    must(clSetKernelArg(launched, 0, sizeof(cl_mem), &out));
    if (complete) setWord(1);
  }

  void usePairs() {
    launched = kernelOf(sharedProgram(), "in_pairs");
    setWord(0);
  }

  void setWord(cl_uint index) const {
    const cl_uint value = 7;
    must(clSetKernelArg(launched, index, sizeof value, &value));
  }

  size_t largestGroup() const {
    return query<size_t>(clGetKernelWorkGroupInfo, launched, device, CL_KERNEL_WORK_GROUP_SIZE);
  }
};

size_t limitOfDevice(const char* name) { return device().record.capabilities.limits.at(name); }

void markKernel(LaunchArguments& a) { a.useMark(); }

void launchRange(LaunchArguments& a) {
  a.enqueue(clEnqueueNDRangeKernel, a.launched, a.dimensions, a.offsetPointer, a.globalPointer,
            a.localPointer);
}

void launchTask(LaunchArguments& a) { a.enqueue(clEnqueueTask, a.launched); }

void suggestGroup(LaunchArguments& a) {
  // No application can pass a NULL queue to a driver's table.
  if (a.queue == nullptr && !loaderExports("clGetKernelSuggestedLocalWorkSize"))
    unsupported("a loader for OpenCL 3.1");
  getKernelSuggestedLocalWorkSize(a.queue, a.launched, a.dimensions, a.offsetPointer, a.globalPointer,
                                  a.localPointer);
}

// Each dimension is allowed, where the device's limits leave room for that.
void growGroupPastLimit(LaunchArguments& a) {
  a.local[0] = std::min(a.largestGroup(), limitOfDevice("work_item_size_0"));
  a.local[1] = a.largestGroup() / a.local[0] + 1;
  if (a.local[1] > limitOfDevice("work_item_size_1")) a.alsoAccepted = {CL_INVALID_WORK_ITEM_SIZE};
  a.global = a.local;
}

void growSidePastLimit(LaunchArguments& a) {
  a.global[2] = a.local[2] = limitOfDevice("work_item_size_2") + 1;
  if (a.local[2] > a.largestGroup()) a.alsoAccepted = {CL_INVALID_WORK_GROUP_SIZE};
}

void passSystemPointer(LaunchArguments& a) {
  require("svm");
  requireAbsent("svm_fine_system");
  requireVersion(300);
  clSetKernelArgSVMPointer(a.launched, 0, a.host());
  if (tolerate({CL_INVALID_ARG_VALUE})) unsupported("the lack of a check in clSetKernelArgSVMPointer");
  must(lastCall().code);
  a.neverRun();
}

const ErrorConditions<LaunchArguments> kKernelConditions{
    {"system_pointer_without_support", CL_INVALID_OPERATION, passSystemPointer},
    {"kernel_null", CL_INVALID_KERNEL, [](auto& a) { a.launched = nullptr; }},
    {"kernel_other_context", CL_INVALID_CONTEXT,
     [](auto& a) {
       a.queue = a.other().queue;
       a.await(a.other().holdBackEvent());
     }},
    {"argument_not_set", CL_INVALID_KERNEL_ARGS, [](auto& a) { a.useMark(false); }},
    {"not_built_for_device", CL_INVALID_PROGRAM_EXECUTABLE,
     [](auto& a) {
       a.queue = a.hostQueue(a.secondDevice);
       // Both are then parts of one device, whose executables its sub-devices may share.
       a.maySucceed = a.device != device().id;
     },
     ContextKind::withSecondDevice},
};

const ErrorConditions<LaunchArguments> kRangeConditions{
    {"dimensions_zero", CL_INVALID_WORK_DIMENSION, [](auto& a) { a.dimensions = 0; }},
    {"dimensions_too_many", CL_INVALID_WORK_DIMENSION,
     [](auto& a) { a.dimensions = limitOfDevice("work_item_dimensions") + 1; }},
    {"offset_wraps", CL_INVALID_GLOBAL_OFFSET,
     [](auto& a) {
       a.offset[0] = SIZE_MAX - 1;
       a.offsetPointer = a.offset.data();
       a.neverRun();
     }},
};

const ErrorConditions<LaunchArguments> kEmptyRanges{
    {"global_size_null", CL_INVALID_GLOBAL_WORK_SIZE, [](auto& a) { a.globalPointer = nullptr; }},
    {"global_size_zero", CL_INVALID_GLOBAL_WORK_SIZE, [](auto& a) { a.global[1] = 0; }},
};

const ErrorConditions<LaunchArguments> kGroupConditions{
    {"global_size_past_32_bits",
     {CL_INVALID_GLOBAL_WORK_SIZE, CL_INVALID_GLOBAL_OFFSET},
     [](auto& a) {
       if (limitOfDevice("address_bits") != 32) unsupported("the lack of 64-bit addresses");
       a.global[0] = size_t{1} << 32;
       a.neverRun();
     }},
    // OpenCL C 1.x, the default, needs uniform groups.
    {"groups_uneven", CL_INVALID_WORK_GROUP_SIZE,
     [](auto& a) {
       requireLimit("work_item_size_0", 3);
       a.local[0] = 3;
     }},
    {"group_empty", CL_INVALID_WORK_GROUP_SIZE,
     [](auto& a) {
       requireVersion(310);
       a.local[0] = 0;
     }},
    {"group_too_large", CL_INVALID_WORK_GROUP_SIZE, growGroupPastLimit},
    {"group_side_too_large", CL_INVALID_WORK_ITEM_SIZE, growSidePastLimit},
    {"group_not_as_required", CL_INVALID_WORK_GROUP_SIZE, [](auto& a) { a.usePairs(); }},
    {"required_group_not_given", CL_INVALID_WORK_GROUP_SIZE,
     [](auto& a) {
       requireAtMost(120);
       a.usePairs();
       a.localPointer = nullptr;
     }},
};

void kernelLaunches(ErrorRows& rows) {
  rows.of("clEnqueueNDRangeKernel", markKernel, launchRange)
      .with(kCommandConditions)
      .with(kKernelConditions)
      .with(kRangeConditions)
      .with(kGroupConditions)
      .with(kEmptyRanges, "", [](auto&) { requireAtMost(200); });
  rows.of("clEnqueueTask", markKernel, launchTask)
      .with(kCommandConditions)
      .with(kKernelConditions)
      .with({{"group_not_as_required", CL_INVALID_WORK_GROUP_SIZE, [](auto& a) { a.usePairs(); }}});
  rows.of("clGetKernelSuggestedLocalWorkSize", markKernel, suggestGroup)
      .with(kQueueConditions)
      .with(kKernelConditions)
      .with(kRangeConditions)
      .with(kEmptyRanges)
      .with({{"result_null", CL_INVALID_VALUE, [](auto& a) { a.localPointer = nullptr; }}});
}

struct NativeArguments : CommandArguments {
  using CommandArguments::CommandArguments;

  void (*function)(void*) = [](void*) {};
  cl_mem block = nullptr;
  void* blockPointer = &block;
  size_t blockSize = sizeof(cl_mem);
  const void* place = &block;
  const void** places = &place;

  void dropObjects() {
    count = 0;
    listed = false;
    places = nullptr;
  }
};

void nativeWithBuffer(NativeArguments& a) {
  require("native_kernels");
  a.block = a.first.memory = a.buffer();
}

void launchNative(NativeArguments& a) {
  a.enqueue(clEnqueueNativeKernel, a.function, a.blockPointer, a.blockSize, a.count,
            a.listed ? &a.first.memory : nullptr, a.places);
}

void nativeLaunches(ErrorRows& rows) {
  rows.of("clEnqueueNativeKernel", nativeWithBuffer, launchNative)
      .with(kCommandConditions)
      .without("native_kernels", CL_INVALID_OPERATION, [](auto& a) { a.dropObjects(); })
      .with({
          {"function_null", CL_INVALID_VALUE, [](auto& a) { a.function = nullptr; }},
          {"arguments_null_with_size", CL_INVALID_VALUE,
           [](auto& a) {
             a.dropObjects();
             a.blockPointer = nullptr;
           }},
          {"arguments_null_with_objects", CL_INVALID_VALUE,
           [](auto& a) {
             a.blockPointer = nullptr;
             a.blockSize = 0;
           }},
          {"arguments_size_zero", CL_INVALID_VALUE,
           [](auto& a) {
             a.dropObjects();
             a.blockSize = 0;
           }},
          {"objects_null", CL_INVALID_VALUE, [](auto& a) { a.listed = false; }},
          {"places_null", CL_INVALID_VALUE, [](auto& a) { a.places = nullptr; }},
          {"objects_with_count_zero", CL_INVALID_VALUE,
           [](auto& a) {
             a.dropObjects();
             a.listed = true;
           }},
          {"places_with_count_zero", CL_INVALID_VALUE,
           [](auto& a) {
             a.count = 0;
             a.listed = false;
           }},
          {"buffer_null", CL_INVALID_MEM_OBJECT, [](auto& a) { a.block = a.first.memory = nullptr; }},
          {"buffer_is_image", CL_INVALID_MEM_OBJECT, [](auto& a) { a.block = a.first.memory = a.image(); }},
      });
}

CLGATE_SUITE(LaunchErrors, TableCase<ErrorRow>, errorTable({kernelLaunches, nativeLaunches}));
TEST_P(LaunchErrors, Call) { provoke(row()); }

CLGATE_SUITE(SuggestedGroup, Case, Matrix("api/clGetKernelSuggestedLocalWorkSize/{case}"));

// The suggestion must be a group that a launch takes, also where few numbers divide the range.
TEST_P(SuggestedGroup, CanBeLaunched) {
  requireVersion(310);
  for (const SizeTriple& range : {SizeTriple{4096, 1, 1}, SizeTriple{1021, 1, 1}, SizeTriple{30, 21, 10}}) {
    LaunchArguments a(ContextKind::shared);
    a.useMark();
    std::ranges::copy(range, a.global.begin());
    a.local = {};
    suggestGroup(a);
    must(lastCall().code);
    for (size_t axis = 0; axis < range.size(); ++axis) {
      if (!kSuggestedSizeIsPositive.expect(a.local.at(axis) > 0)) return;
      kSuggestedSizeDividesRange.expect(range.at(axis) % a.local.at(axis) == 0,
                                        fmt::format("{} for {}", a.local.at(axis), range.at(axis)));
    }
    EXPECT_THAT(a.local[3], OrFail(Eq(0U), kSuggestionStaysInItsAxes));
    const size_t items = a.local[0] * a.local[1] * a.local[2];
    kSuggestedGroupFits.expect(items <= a.largestGroup(), fmt::format("{} items", items));
    launchRange(a);
  }
}

TEST_P(SuggestedGroup, IsTheRequiredOne) {
  requireVersion(310);
  LaunchArguments a(ContextKind::shared);
  a.usePairs();
  a.global[0] = 64;
  suggestGroup(a);
  kSuggestedGroupIsRequiredOne.expect(
      SizeTriple{a.local[0], a.local[1], a.local[2]} == SizeTriple{2, 1, 1},
      fmt::format("{}x{}x{}, expected 2x1x1", a.local[0], a.local[1], a.local[2]));
}

}  // namespace
}  // namespace clgate::api_cases
