// The kernels that kernel_queries.cpp asks about, and the checks that they run as they say.
#pragma once

#include "fixtures/objects/info.hpp"
#include "suites/suite.hpp"

namespace clgate::limit_cases {

// Each work-item of `staged` gives the words of its three parts of local memory, where none overlaps another.
inline constexpr const char* kStagedKernels = R"(
void fill(local uint* part, uint words, uint mark) {
  for (uint i = get_local_id(0); i < words; i += get_local_size(0)) part[i] = mark;
}
uint count(local const uint* part, uint words, uint mark) {
  uint marked = 0;
  for (uint i = get_local_id(0); i < words; i += get_local_size(0)) marked += part[words - 1 - i] == mark;
  return marked;
}
kernel void staged(global uint* out, local uint* first, local uint* second, uint first_words, uint second_words) {
  local uint array[ARRAY_WORDS];
  const uint mark = 4 * get_group_id(0);
  fill(array, ARRAY_WORDS, mark);
  fill(first, first_words, mark + 1);
  fill(second, second_words, mark + 2);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] =
      count(array, ARRAY_WORDS, mark) + count(first, first_words, mark + 1) + count(second, second_words, mark + 2);
}
kernel __attribute__((reqd_work_group_size(GROUP))) void fixed(global uint* out, TYPE NAME) {
  out[(get_global_id(2) * get_global_size(1) + get_global_id(1)) * get_global_size(0) + get_global_id(0)] =
      100 * get_local_size(0) + 10 * get_local_size(1) + get_local_size(2);
}
kernel __attribute__((work_group_size_hint(2, 2, 1))) void bare(global uint* out) {
  out[get_global_id(0)] = get_local_size(0);
}
)";

// One way to build that source.
struct Variant {
  size_t arrayWords;
  std::vector<size_t> group;
  const char* parameterType;
  const char* parameterName;

  std::string options() const {
    return fmt::format("-DARRAY_WORDS={} -DGROUP={} -DTYPE={} -DNAME={}{}", arrayWords, fmt::join(group, ","),
                       parameterType, parameterName, runtimeVersion() >= 120 ? " -cl-kernel-arg-info" : "");
  }
};

inline const Variant kUsualVariant{1024, {4, 3, 2}, "uint", "whole"};
inline const Variant kLargerVariant{3072, {2, 1, 8}, "float", "real"};

inline const cl::Program& stagedProgram() {
  return program(Source{kStagedKernels}, {{"staged", 5}, {"fixed", 2}, {"bare", 1}}, kUsualVariant.options())
      .handle;
}

inline Info workGroupInfo(const cl::Kernel& entry) {
  return Info(clGetKernelWorkGroupInfo, entry(), device().id);
}
inline cl_ulong localBytesOf(const cl::Kernel& entry) {
  return workGroupInfo(entry).value<cl_ulong>(CLGATE_INFO(CL_KERNEL_LOCAL_MEM_SIZE));
}

// All that can be asked about a kernel's needs.
inline std::vector<cl_ulong> needsOf(const cl::Kernel& entry) {
  const Info info = workGroupInfo(entry);
  return {localBytesOf(entry), info.value<cl_ulong>(CLGATE_INFO(CL_KERNEL_PRIVATE_MEM_SIZE)),
          info.value<size_t>(CLGATE_INFO(CL_KERNEL_WORK_GROUP_SIZE)),
          info.value<size_t>(CLGATE_INFO(CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE))};
}

inline void expectSameNeeds(const cl::Kernel& entry, const std::vector<cl_ulong>& expected,
                            const std::string& fault) {
  const auto needs = needsOf(entry);
  expectRule(needs == expected, fault,
             fmt::format("local bytes, private bytes, group size and its multiple are {}, expected {}",
                         fmt::join(needs, ", "), fmt::join(expected, ", ")));
}

inline std::vector<cl_uint> launched(cl::Kernel entry, const cl::NDRange& global, const cl::NDRange& local) {
  const size_t items =
      std::reduce(global.get(), global.get() + global.dimensions(), size_t{1}, std::multiplies());
  auto out = poisoned<cl_uint>(items);
  const GuardedBuffer guarded(std::as_bytes(std::span(out)));
  entry.setArg(0, guarded.buffer());
  queue().enqueueNDRangeKernel(entry, cl::NullRange, global, local);
  guarded.read(std::as_writable_bytes(std::span(out)), "the output");
  return out;
}

// The kernel `staged`, and the sizes that it was given.
struct Staged {
  explicit Staged(const cl::Program& made = stagedProgram(), const Variant& variant = kUsualVariant)
      : entry(made, "staged"), words{variant.arrayWords} {}

  Staged& set(size_t firstWords, size_t secondWords) {
    setPart(1, firstWords);
    setPart(2, secondWords);
    return *this;
  }

  void setPart(size_t part, size_t count) {
    words[part] = count;
    entry.setArg(part, cl::Local(count * sizeof(cl_uint)));
    entry.setArg(part + 2, static_cast<cl_uint>(count));
  }

  size_t bytes() const { return (words[0] + words[1] + words[2]) * sizeof(cl_uint); }

  void expectCounted(const std::string& when) const {
    const cl_ulong counted = localBytesOf(entry);
    expectRule(counted >= bytes(), "CL_KERNEL_LOCAL_MEM_SIZE is less than the kernel uses",
               fmt::format("{} for {} bytes, {}", counted, bytes(), when));
  }

  void expectRuns(const std::string& when) const {
    expectCounted(when);
    const auto expected = counts();
    EXPECT_THAT(launched(entry, {expected.size()}, {group()}), HasValues(expected, "local memory " + when));
  }

  size_t group() const { return std::min<size_t>(largestGroupOf(entry), 16); }

  // What each work-item of four groups stores.
  std::vector<cl_uint> counts() const {
    const size_t items = group();
    std::vector<cl_uint> marked(4 * items);
    for (size_t id = 0; id < marked.size(); ++id) {
      for (const size_t count : words) marked[id] += (count + items - 1 - id % items) / items;
    }
    return marked;
  }

  cl::Kernel entry;
  // Of the array and the two arguments.
  std::array<size_t, 3> words;
};

}  // namespace clgate::limit_cases
