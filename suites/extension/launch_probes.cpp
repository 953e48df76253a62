#include "suites/extension/launch_probes.hpp"

#include "fixtures/objects/memory/svm.hpp"

namespace clgate::extension_cases {
namespace {

constexpr const char* kProbeSource = R"(
// A range that is larger than it should be stays inside the buffer.
kernel void note_range(global uint* out, uint items) {
  size_t item = 0;
  for (int axis = 2; axis >= 0; --axis)
    item = item * get_global_size(axis) + get_global_id(axis) - get_global_offset(axis);
  if (item >= items) return;
  out[4 * item] = get_global_id(0) | get_local_id(0) << 16 | get_local_size(0) << 24;
  out[4 * item + 1] = get_global_id(1) | get_local_id(1) << 16 | get_local_size(1) << 24;
  out[4 * item + 2] = get_global_id(2) | get_local_id(2) << 16 | get_local_size(2) << 24;
  out[4 * item + 3] = get_work_dim();
}

typedef struct { uint values[40]; } Members;

kernel void pass_members(global uint* out, local uint* tile, Members members) {
  const uint words = members.values[0], item = get_local_id(0), other = get_local_size(0) - 1 - item;
  for (uint i = 0; i < words; ++i) tile[item * words + i] = members.values[i % 40] * (item + 1);
  barrier(CLK_LOCAL_MEM_FENCE);
  uint sum = 0;
  for (uint i = 0; i < words; ++i) sum = sum * 3 + tile[other * words + i];
  out[item] = sum;
})";

constexpr size_t kRangeWords = 4 * RangeProbe::kMostItems;
constexpr size_t kProbeGroup = 8;

Launch probeKernel(const char* name) {
  return kernel(program(Source{kProbeSource}, {{"note_range", 2}, {"pass_members", 3}}), name);
}

cl::Buffer poisonedWords(size_t count) {
  return {context(), CL_MEM_COPY_HOST_PTR, count * sizeof(cl_uint), poisoned<cl_uint>(count).data()};
}

// Leaves poison in their place.
std::vector<cl_uint> takeWords(const cl::Buffer& buffer, size_t count) {
  std::vector<cl_uint> words(count);
  queue().enqueueReadBuffer(buffer, CL_TRUE, 0, count * sizeof(cl_uint), words.data());
  queue().enqueueWriteBuffer(buffer, CL_TRUE, 0, count * sizeof(cl_uint), poisoned<cl_uint>(count).data());
  queue().finish();
  return words;
}

}  // namespace

RangeProbe::RangeProbe()
    : buffer(poisonedWords(kRangeWords)),
      kernel(probeKernel("note_range").with(buffer, cl_uint{kMostItems}).prepared()) {}

void RangeProbe::requireGroups(const NdRange& range) const {
  size_t items = 1;
  for (size_t axis = 0; axis < range.local.size(); ++axis) {
    requireLimit(fmt::format("work_item_size_{}", axis), range.local[axis]);
    items *= range.local[axis];
  }
  if (largestGroupOf(kernel) < items) unsupported(fmt::format("groups of {} work-items", items));
}

void RangeProbe::check(const NdRange& range, const std::string& what, Where where) const {
  NdRange full = range;
  full.global.resize(3, 1);
  full.local.resize(3, 1);
  full.offset.resize(3, 0);
  auto expected = poisoned<cl_uint>(kRangeWords);
  for (size_t item = 0; item < full.global[0] * full.global[1] * full.global[2]; ++item) {
    for (size_t axis = 0, rest = item; axis < 3; rest /= full.global[axis++]) {
      const size_t id = rest % full.global[axis];
      expected[4 * item + axis] =
          (id + full.offset[axis]) | id % full.local[axis] << 16 | full.local[axis] << 24;
    }
    expected[4 * item + 3] = range.global.size();
  }
  EXPECT_THAT(takeWords(buffer, kRangeWords), HasValues(expected, what, where));
}

ArgumentProbe::ArgumentProbe()
    : buffer(poisonedWords(kProbeGroup)),
      kernel(probeKernel("pass_members").with(buffer).prepared()),
      group_(std::min(kProbeGroup, largestGroupOf(kernel))) {
  std::iota(members.begin(), members.end(), members.size());
  kernel.setArg(1, cl::Local(tileBytes()));
  kernel.setArg(2, members);
}

void ArgumentProbe::check(const std::string& what, Where where) const {
  const auto sumOfOther = [&](size_t item) {
    cl_uint sum = 0;
    for (size_t i = 0; i < itemWords(); ++i) sum = sum * 3 + members[i % members.size()] * (group_ - item);
    return sum;
  };
  EXPECT_THAT(takeWords(buffer, group_), HasValues(sumOfOther, what, 0, where));
}

SvmTally::SvmTally() {
  require("svm");
  allocation_ = memory::ownSvm(memory::allocateSvm(CL_MEM_READ_WRITE, kOffset + kItems * sizeof(cl_uint)));
  must(clEnqueueSVMMemcpy(queue()(), CL_TRUE, pointer(), expected.data(), kItems * sizeof(cl_uint), 0,
                          nullptr, nullptr));
}

void SvmTally::checkSvm(const std::string& what, Where where) const {
  auto actual = poisoned<cl_uint>(kItems);
  must(clEnqueueSVMMemcpy(queue()(), CL_TRUE, actual.data(), pointer(), kItems * sizeof(cl_uint), 0, nullptr,
                          nullptr));
  EXPECT_THAT(actual, HasValues(expected, what, where));
}

}  // namespace clgate::extension_cases
