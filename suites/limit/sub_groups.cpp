// A kernel runs with as many sub-groups as it says that it can have.
#include "suites/limit/attempt.hpp"
#include "suites/suite.hpp"

namespace clgate::limit_cases {
namespace {

// The first work-item of each sub-group signs in local memory, and all count the signatures.
constexpr const char* kRollCallKernel = R"(
#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif
kernel void roll_call(global uint* out, local uint* signed_in, uint places) {
  for (uint i = get_local_id(0); i < places; i += get_local_size(0)) signed_in[i] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_sub_group_local_id() == 0 && get_sub_group_id() < places)
    signed_in[places - 1 - get_sub_group_id()] = get_sub_group_size();
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) != 0) return;
  uint count = 0, items = 0;
  for (uint i = 0; i < places; ++i) {
    count += signed_in[i] != 0;
    items += signed_in[i];
  }
  vstore4((uint4)(get_num_sub_groups(), count, items, get_max_sub_group_size()), 0, out);
})";

size_t askAboutSubGroups(const cl::Kernel& entry, cl_kernel_sub_group_info name,
                         std::optional<size_t> input = {}) {
  size_t answer = 0;
  must(clGetKernelSubGroupInfo(entry(), device().id, name, input ? sizeof(size_t) : 0,
                               input ? &*input : nullptr, sizeof answer, &answer, nullptr));
  return answer;
}

cl::Kernel rollCall(size_t localBytes) {
  require("sub_groups");
  requireVersion(210);
  cl::Kernel entry(program(Source{kRollCallKernel}, {{"roll_call", 3}}, newerLanguage()).handle, "roll_call");
  entry.setArg(1, cl::Local(localBytes));
  entry.setArg(2, static_cast<cl_uint>(localBytes / sizeof(cl_uint)));
  return entry;
}

size_t deviceSubGroups() { return device().info<cl_uint>(CL_DEVICE_MAX_NUM_SUB_GROUPS); }

// Gives the number of sub-groups that the queries promise, and that the launch must have.
size_t expectPromisedSubGroups(cl::Kernel entry, size_t items) {
  const size_t count = askAboutSubGroups(entry, CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, items);
  const size_t size = askAboutSubGroups(entry, CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, items);
  auto seen = poisoned<cl_uint>(4);
  const GuardedBuffer out(std::as_bytes(std::span(seen)));
  entry.setArg(0, out.buffer());
  must(clEnqueueNDRangeKernel(queue()(), entry(), 1, nullptr, &items, &items, 0, nullptr, nullptr));
  out.read(std::as_writable_bytes(std::span(seen)), "the output");
  const std::array promised{count, count, items, size};
  EXPECT_THAT(seen, HasValues([&](size_t i) { return promised[i]; }, "the sub-groups against the queries"));
  return count;
}

size_t mostItemsOf(const cl::Kernel& entry) {
  return std::min(largestGroupOf(entry), advertised("work_item_size_0"));
}

// A place for each work-item, which may be a sub-group by itself.
size_t roomForEveryItem() { return advertised("work_group_size") * sizeof(cl_uint); }

CLGATE_SUITE(SubGroupLimits, Case, Matrix("limit/sub_group/{case}"));

TEST_P(SubGroupLimits, Most) {
  const cl::Kernel entry = rollCall(roomForEveryItem());
  const size_t most = askAboutSubGroups(entry, CL_KERNEL_MAX_NUM_SUB_GROUPS);
  EXPECT_THAT(most,
              OrFail(Le(deviceSubGroups()), "CL_KERNEL_MAX_NUM_SUB_GROUPS is more than the device's limit"));
  recordAmount("a CL_DEVICE_MAX_NUM_SUB_GROUPS", deviceSubGroups());
  useMostThatRuns("the sub-groups of a kernel", [&](const Attempt& attempt) {
    // The limit is only a bound, and a driver may make each group a single sub-group.
    const size_t count = attempt.isLast ? 1 : attempt.of(most);
    const size_t items = askAboutSubGroups(entry, CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, count);
    if (items == 0) attempt.refused("no local size gives that many");
    if (items > mostItemsOf(entry))
      abandon(Failure::plain("CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT is more than can be launched"));
    EXPECT_THAT(expectPromisedSubGroups(entry, items),
                OrFail(Eq(count), "CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT does not give that count"));
  });
}

TEST_P(SubGroupLimits, NoMoreThanMost) {
  const cl::Kernel entry = rollCall(roomForEveryItem());
  const size_t beyond = askAboutSubGroups(entry, CL_KERNEL_MAX_NUM_SUB_GROUPS) + 1;
  EXPECT_THAT(askAboutSubGroups(entry, CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, mostItemsOf(entry)),
              OrFail(Lt(beyond), "the largest group has more sub-groups than CL_KERNEL_MAX_NUM_SUB_GROUPS"));
  EXPECT_THAT(askAboutSubGroups(entry, CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, beyond),
              OrFail(Eq(0U), "a local size is given for more sub-groups than the kernel can have"));
}

TEST_P(SubGroupLimits, InLargestGroup) {
  const cl::Kernel entry = rollCall(roomForEveryItem());
  useMostThatRuns("the largest group", [&](const Attempt& attempt) {
    expectPromisedSubGroups(entry, attempt.of(mostItemsOf(entry)));
  });
}

TEST_P(SubGroupLimits, InOddGroup) {
  const cl::Kernel entry = rollCall(roomForEveryItem());
  useMostThatRuns("the largest group", [&](const Attempt& attempt) {
    expectPromisedSubGroups(entry, attempt.of(mostItemsOf(entry) - 1));
  });
}

TEST_P(SubGroupLimits, WithAllLocalMemory) {
  useMostThatRuns("limits together", [](const Attempt& attempt) {
    const size_t all = advertised("local_memory_bytes");
    const cl::Kernel entry = rollCall(attempt.of(all));
    if (query<cl_ulong>(clGetKernelWorkGroupInfo, entry(), device().id, CL_KERNEL_LOCAL_MEM_SIZE) > all)
      attempt.refused("CL_KERNEL_LOCAL_MEM_SIZE is more than the device has");
    expectPromisedSubGroups(entry, attempt.of(mostItemsOf(entry)));
  });
}

}  // namespace
}  // namespace clgate::limit_cases
