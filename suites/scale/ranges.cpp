// Ranges with more groups, more work-items or larger ids than 16, 31 or 32 bits count.
#include "fixtures/objects/refusal.hpp"
#include "suites/scale/far_memory.hpp"
#include "suites/suite.hpp"

namespace clgate::scale_cases {
namespace {

// The last item of each sampled group reports. Its slot comes from the group's id, so that a wrong global id
// cannot take a store out of bounds. The last group has the last slot.
constexpr const char* kWitnessSource = R"(
kernel void witness(global uint* runs, global ulong* groupIds, global ulong* globalIds, global ulong* sizes,
                    ulong4 groups, uint shift, uint slots) {
  const ulong group = (get_group_id(2) * groups.y + get_group_id(1)) * groups.x + get_group_id(0);
  const bool isLast = group == groups.w - 1;
  if ((group & ((1UL << shift) - 1)) != 0 && !isLast) return;
  if (get_local_id(0) + 1 != get_local_size(0) || get_local_id(1) + 1 != get_local_size(1) ||
      get_local_id(2) + 1 != get_local_size(2)) return;
  const ulong slot = isLast ? slots - 1 : group >> shift;
  if (slot >= slots) return;
  atomic_inc(runs + slot);
#define REPORT(axis)                                \
  groupIds[3 * slot + axis] = get_group_id(axis);   \
  globalIds[3 * slot + axis] = get_global_id(axis); \
  if (group == 0) {                                 \
    sizes[axis] = get_global_size(axis);            \
    sizes[3 + axis] = get_num_groups(axis);         \
    sizes[6 + axis] = get_global_offset(axis);      \
  }
  REPORT(0) REPORT(1) REPORT(2)
}

kernel void mark_item(global uchar* marks, uint count) {
  const size_t item = (get_global_id(2) * get_global_size(1) + get_global_id(1)) * get_global_size(0) + get_global_id(0);
  if (item < count) marks[item] += 1;
}
)";

Launch rangeKernel(const char* name) {
  require("int64");
  requireVersion(110);
  return kernel(program(Source{kWitnessSource}, {{"witness", 7}, {"mark_item", 2}}), name);
}

struct LargeRange {
  const char* name;
  std::vector<size_t> groups;
  Triple local;
  Triple offset{};
  Tier tier = Tier::gate;
  // It keeps every core of a CPU device busy.
  bool exclusive = false;
};

const std::vector<LargeRange> kLargeRanges{
    {"groups/65535_x", {65535}, {4, 1, 1}},
    {"groups/65536_x", {65536}, {4, 1, 1}},
    {"groups/65535_y", {2, 65535}, {2, 2, 1}},
    {"groups/65536_y", {2, 65536}, {2, 2, 1}},
    {"groups/65536_z", {1, 2, 65536}, {2, 1, 2}},
    // A driver that splits such a range must carry the offset into each part.
    {"groups/past_17_bits_x_with_offset", {131075}, {4, 1, 1}, {77, 0, 0}},
    {"groups/past_17_bits_y_with_offset", {1, 131075}, {2, 2, 1}, {5, 77, 0}},
    {"groups/past_17_bits_z_with_offset", {1, 1, 131075}, {2, 1, 2}, {5, 6, 77}},
    {"groups/past_16_bits_in_all", {41, 43, 47}, {2, 2, 1}},
    {"groups/past_24_bits", {(1 << 24) + 3}, {1, 1, 1}},
    {"groups/past_31_bits_in_all", {46349, 46351}, {1, 1, 1}, {}, Tier::nightly, true},
    {"offset/across_31_bits", {8, 4, 4}, {4, 2, 2}, {k2GiB - 9, k2GiB - 3, k2GiB - 5}},
    {"offset/across_32_bits", {8, 4, 4}, {4, 2, 2}, {k4GiB - 9, k4GiB - 3, k4GiB - 5}},
    {"offset/past_32_bits",
     {8, 4, 4},
     {4, 2, 2},
     {3 * k4GiB + 1, (size_t{1} << 48) + 2, (size_t{1} << 63) + 3}},
    {"items/past_31_bits", {k2GiB / 256 + 3}, {256, 1, 1}, {}, Tier::nightly, true},
    {"items/past_32_bits", {k4GiB / 256 + 3}, {256, 1, 1}, {}, Tier::gate, true},
    {"items/past_32_bits_in_2d", {257, 65535}, {256, 1, 1}, {}, Tier::gate, true},
    {"items/32_bits_in_3d", {8, 2048, 1024}, {256, 1, 1}, {}, Tier::nightly, true},
};

CLGATE_SUITE(LargeRanges, TableCase<LargeRange>, Matrix("scale/range/{row}").rows(kLargeRanges));

TEST_P(LargeRanges, EachGroupRunsOnce) {
  const Triple& local = row().local;
  const Triple& offset = row().offset;
  Triple groups{1, 1, 1};
  NdRange range;
  for (size_t axis = 0; axis < row().groups.size(); ++axis) {
    groups[axis] = row().groups[axis];
    range.global.push_back(groups[axis] * local[axis]);
    range.local.push_back(local[axis]);
    range.offset.push_back(offset[axis]);
    if (range.items() + offset[axis] > UINT32_MAX) requireLimit("address_bits", 64);
  }
  // Every group reports, or at least 2^17 of them.
  const size_t total = groups[0] * groups[1] * groups[2];
  const cl_uint shift = std::bit_width(total >> 18);
  const cl_uint slots = ((total - 2) >> shift) + 2;
  std::vector<cl_uint> runs(slots);
  auto groupIds = poisoned<cl_ulong>(size_t{3} * slots);
  auto globalIds = groupIds;
  auto sizes = poisoned<cl_ulong>(9);
  Launch witness = rangeKernel("witness");
  const cl_ulong4 groupsAndTotal{{groups[0], groups[1], groups[2], total}};
  const auto launch = [&] {
    witness.range(range).run(runs, groupIds, globalIds, sizes, groupsAndTotal, shift, slots);
  };
  range.items() < k2GiB ? launch() : unlessOutOfResources("ranges of billions of work-items", launch);
  const auto groupId = [&](size_t i) {
    const size_t group = std::min(i / 3 << shift, total - 1);
    return Triple{group % groups[0], group / groups[0] % groups[1], group / groups[0] / groups[1]}[i % 3];
  };
  const auto globalId = [&](size_t i) { return offset[i % 3] + (groupId(i) + 1) * local[i % 3] - 1; };
  const auto size = [&](size_t i) {
    return i < 3 ? groups[i] * local[i] : i < 6 ? groups[i - 3] : offset[i - 6];
  };
  EXPECT_THAT(runs, HasValues([](size_t) { return 1; }, "how often each group ran"));
  // What a group that never ran left unwritten would only repeat that failure.
  if (HasFailure()) return;
  EXPECT_THAT(groupIds, HasValues(groupId, "get_group_id"));
  EXPECT_THAT(globalIds, HasValues(globalId, "get_global_id"));
  EXPECT_THAT(sizes, HasValues(size, "get_global_size, get_num_groups and get_global_offset"));
}

struct UngroupedRange {
  const char* name;
  std::vector<size_t> global;
};

// A prime size leaves the driver only groups of one item, and so very many groups.
const std::vector<UngroupedRange> kUngroupedRanges{{"prime_x", {1000003}},
                                                   {"prime_y", {3, 131101}},
                                                   {"prime_z", {2, 1, 131101}},
                                                   {"past_24_bits", {(1 << 24) + 256}}};

CLGATE_SUITE(UngroupedRanges, TableCase<UngroupedRange>,
             Matrix("scale/range/driver_groups/{row}").rows(kUngroupedRanges));

TEST_P(UngroupedRanges, EachItemRunsOnce) {
  const NdRange range{row().global};
  std::vector<cl_uchar> marks(range.items());
  rangeKernel("mark_item").range(range).run(marks, static_cast<cl_uint>(marks.size()));
  EXPECT_THAT(marks, HasValues([](size_t) { return 1; }, "how often each item ran"));
}

}  // namespace
}  // namespace clgate::scale_cases
