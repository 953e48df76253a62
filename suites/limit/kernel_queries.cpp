// What a kernel says of its memory and its groups agrees with what was set, and with what then launches.
#include "fixtures/objects/answer_program.hpp"
#include "fixtures/objects/events.hpp"
#include "suites/limit/attempt.hpp"
#include "suites/limit/staged_kernel.hpp"

namespace clgate::limit_cases {
namespace {

// Every device has room for this many words beside the array and a small argument.
size_t manyWords() { return advertised("local_memory_bytes") / 2 / sizeof(cl_uint); }

void expectAsDeclared(cl::Kernel fixed, const Variant& variant, bool hasArgumentInfo) {
  const auto& group = variant.group;
  workGroupInfo(fixed).expectList<size_t>(CLGATE_INFO(CL_KERNEL_COMPILE_WORK_GROUP_SIZE), group);
  if (hasArgumentInfo && runtimeVersion() >= 120) {
    const Info info(clGetKernelArgInfo, fixed(), cl_uint{1});
    info.expectText(CLGATE_INFO(CL_KERNEL_ARG_TYPE_NAME), variant.parameterType);
    info.expectText(CLGATE_INFO(CL_KERNEL_ARG_NAME), variant.parameterName);
  }
  if (largestGroupOf(fixed) < group[0] * group[1] * group[2]) unsupported("groups of the required size");
  fixed.setArg(1, cl_uint{0});
  EXPECT_THAT(
      launched(fixed, {2 * group[0], 2 * group[1], 2 * group[2]}, {group[0], group[1], group[2]}),
      HasValues([&](size_t) { return 100 * group[0] + 10 * group[1] + group[2]; }, "the required size"));
}

CLGATE_SUITE(QueriesOnEachPath, Case, Matrix("limit/query/{case}/{path}").paths(kPathsWithoutIl));

TEST_P(QueriesOnEachPath, LocalSetAgain) {
  Staged staged;
  staged.expectCounted("before any argument is set");
  staged.set(3, 5).expectRuns("at first");
  const auto small = needsOf(staged.entry);
  staged.set(manyWords(), 5).expectRuns("after an argument grew");
  const auto large = needsOf(staged.entry);
  staged.setPart(1, manyWords());
  expectSameNeeds(staged.entry, large, "a kernel's needs change when an argument is set to the same size");
  staged.set(3, manyWords()).expectRuns("after one argument shrank and another grew");
  staged.set(3, 5).expectRuns("after an argument shrank");
  expectSameNeeds(staged.entry, small, "a kernel's needs do not go back when its arguments do");
}

// What the kernel says that it uses is a bound, so only a later run can tell that too much is counted.
TEST_P(QueriesOnEachPath, LocalCountedOnce) {
  const auto recordOverhead = [](const cl::Kernel& entry, size_t words, const char* what) {
    if (localBytesOf(entry) <= words * sizeof(cl_uint) + 1024)
      journal::show(fmt::format("a CL_KERNEL_LOCAL_MEM_SIZE within 1 KiB of {}", what));
  };
  Staged staged;
  staged.expectCounted("before any argument is set");
  recordOverhead(staged.entry, staged.words[0], "the kernel's array");
  staged.set(2048, 1024).expectCounted("with both arguments");
  recordOverhead(staged.entry, staged.words[0] + 3072, "the kernel's array and arguments");
  recordOverhead(cl::Kernel(stagedProgram(), "bare"), 0, "nothing, beside a kernel with an array");
}

TEST_P(QueriesOnEachPath, RequiredGroup) {
  // A program that is not built from source need not keep the arguments' names.
  expectAsDeclared(cl::Kernel(stagedProgram(), "fixed"), kUsualVariant, buildPath() == BuildPath::source);
  workGroupInfo(cl::Kernel(stagedProgram(), "bare"))
      .expectList<size_t>(CLGATE_INFO(CL_KERNEL_COMPILE_WORK_GROUP_SIZE), {0, 0, 0});
}

CLGATE_SUITE(KernelNeeds, Case, Matrix("limit/query/{case}"));

// Applications find the room that is left in this way. Only a launch with too much would be invalid.
TEST_P(KernelNeeds, LocalAfterTooMuch) {
  Staged staged;
  const auto small = needsOf(staged.set(3, 5).entry);
  const size_t all = advertised("local_memory_bytes");
  if (clSetKernelArg(staged.entry(), 1, all, nullptr) == CL_SUCCESS) {
    staged.words[1] = all / sizeof(cl_uint);
    staged.expectCounted("beyond the device's limit");
  }
  tolerate({CL_OUT_OF_RESOURCES});
  staged.set(3, 5).expectRuns("after an argument was too large");
  expectSameNeeds(staged.entry, small, "a kernel's needs do not go back when its arguments do");
}

TEST_P(KernelNeeds, LocalThatIsLeft) {
  useMostThatRuns("the local memory that a kernel's query leaves", [](const Attempt& attempt) {
    Staged staged;
    const size_t all = advertised("local_memory_bytes");
    staged.set(32, 32);
    const size_t left = all - std::min(all, std::max<size_t>(localBytesOf(staged.entry), staged.bytes()));
    staged.setPart(2, 32 + attempt.of(left) / sizeof(cl_uint));
    if (localBytesOf(staged.entry) > all)
      attempt.refused("CL_KERNEL_LOCAL_MEM_SIZE is more than the device has");
    const size_t one = 1;
    const cl::Buffer out(context(), CL_MEM_WRITE_ONLY, sizeof(cl_uint));
    staged.entry.setArg(0, out);
    must(clEnqueueNDRangeKernel(queue()(), staged.entry(), 1, nullptr, &one, &one, 0, nullptr, nullptr));
    staged.expectRuns("that is full");
  });
}

TEST_P(KernelNeeds, LocalOfLaunchesThatWait) {
  Staged staged;
  std::vector<std::pair<GuardedBuffer, std::vector<cl_uint>>> launches;
  const std::vector<std::pair<size_t, size_t>> sizes{{3, 5}, {manyWords(), 5}, {7, manyWords()}, {1, 1}};
  for (const auto& [first, second] : sizes) {
    const auto counts = staged.set(first, second).counts();
    const auto blank = poisoned<cl_uint>(counts.size());
    launches.emplace_back(GuardedBuffer(std::as_bytes(std::span(blank))), counts);
  }
  Latch latch;
  const std::vector waits{latch.event()};
  for (size_t i = 0; i < sizes.size(); ++i) {
    staged.set(sizes[i].first, sizes[i].second).entry.setArg(0, launches[i].first.buffer());
    queue().enqueueNDRangeKernel(staged.entry, cl::NullRange, {4 * staged.group()}, {staged.group()}, &waits);
  }
  latch.open();
  for (const auto& [out, expected] : launches) {
    std::vector<cl_uint> counts(expected.size());
    out.read(std::as_writable_bytes(std::span(counts)), "the output");
    EXPECT_THAT(counts, HasValues(expected, "local memory whose size changed after the enqueue"));
  }
}

TEST_P(KernelNeeds, LocalOfTwoObjects) {
  Staged first;
  const auto unset = needsOf(first.entry);
  const auto small = needsOf(first.set(3, 5).entry);
  Staged second;
  expectSameNeeds(second.entry, unset, "a new kernel object has the needs of an older one");
  second.set(manyWords(), 7).expectRuns("of the second kernel object");
  expectSameNeeds(first.entry, small, "a kernel's needs follow the arguments of another object");
  first.expectRuns("of the first kernel object");
}

TEST_P(KernelNeeds, LocalOfClone) {
  requireVersion(210);
  Staged original;
  const auto large = needsOf(original.set(manyWords(), 5).entry);
  Staged clone = original;
  clone.entry = cl::Kernel(must(clCloneKernel(original.entry(), nullptr)));
  expectSameNeeds(clone.entry, large, "a clone has other needs than its original");
  const auto small = needsOf(original.set(3, 5).entry);
  expectSameNeeds(clone.entry, large, "a clone's needs follow the arguments of its original");
  clone.expectRuns("of a clone");
  expectSameNeeds(clone.set(3, 5).entry, small, "a clone's needs do not follow its own arguments");
  clone.set(7, manyWords()).expectRuns("of a clone whose arguments changed");
  expectSameNeeds(original.entry, small, "a kernel's needs follow the arguments of its clone");
  original.expectRuns("of a clone's original");
}

TEST_P(KernelNeeds, DeclarationsOfClone) {
  requireVersion(210);
  const cl::Kernel clone(must(clCloneKernel(cl::Kernel(stagedProgram(), "fixed")(), nullptr)));
  expectAsDeclared(clone, kUsualVariant, true);
}

TEST_P(KernelNeeds, OfKernelsMadeTogether) {
  std::vector<cl::Kernel> all;
  cl::Program(stagedProgram()).createKernels(&all);
  for (const cl::Kernel& entry : all) {
    const std::string name = queryText(clGetKernelInfo, entry(), CL_KERNEL_FUNCTION_NAME);
    expectSameNeeds(entry, needsOf(cl::Kernel(stagedProgram(), name.c_str())),
                    "a kernel from clCreateKernelsInProgram has other needs than one from clCreateKernel");
    if (name == "fixed") expectAsDeclared(entry, kUsualVariant, true);
  }
}

TEST_P(KernelNeeds, AfterRebuild) {
  const cl::Program made = unbuiltProgram(kStagedKernels);
  std::vector<cl_ulong> usual;
  for (const Variant* variant : {&kUsualVariant, &kLargerVariant, &kUsualVariant}) {
    built(made, variant->options());
    expectAsDeclared(cl::Kernel(made, "fixed"), *variant, true);
    Staged staged(made, *variant);
    staged.set(3, 5).expectRuns("after a build");
    if (usual.empty()) usual = needsOf(staged.entry);
    if (variant == &kUsualVariant)
      expectSameNeeds(staged.entry, usual, "a kernel's needs do not go back when its build options do");
  }
}

TEST_P(KernelNeeds, PreferredMultiple) {
  const cl::Kernel bare(stagedProgram(), "bare");
  const size_t multiple =
      workGroupInfo(bare).value<size_t>(CLGATE_INFO(CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE));
  const size_t most = std::min(largestGroupOf(bare), advertised("work_item_size_0"));
  if (multiple == 0) abandon(Failure::plain("CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE is 0"));
  // It is only a hint, so it may be more than can be launched, and other sizes must work too.
  if (multiple <= most) journal::show("a preferred multiple that can be launched");
  for (const size_t group : std::set{multiple, multiple + 1, most / multiple * multiple}) {
    if (group == 0 || group > most) continue;
    EXPECT_THAT(launched(bare, {3 * group}, {group}),
                HasValues([&](size_t) { return group; }, "the local size"));
  }
}

}  // namespace
}  // namespace clgate::limit_cases
