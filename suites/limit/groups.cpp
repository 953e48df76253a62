// The largest groups in each shape: along one axis, and spread over two and three.
#include "suites/limit/attempt.hpp"
#include "suites/suite.hpp"

namespace clgate::limit_cases {
namespace {

// Each work-item stores the ids of its opposite in the group, which it gets through local memory.
constexpr const char* kOppositeKernel = R"(
kernel void opposite(global uint* out, local ushort* tile) {
  const uint items = get_local_size(0) * get_local_size(1) * get_local_size(2);
  const uint place = (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0);
  const uint id = (get_global_id(2) * get_global_size(1) + get_global_id(1)) * get_global_size(0) + get_global_id(0);
  tile[place] = place;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[id] = tile[items - 1 - place] | get_group_id(0) << 16 | get_group_id(1) << 20 | get_group_id(2) << 24;
})";

struct GroupShape {
  const char* name;
  std::vector<size_t> axes;
  // The first axis takes all that it can before the next gets any; otherwise they grow in turn.
  bool isLopsided = false;
  // The first axis is one short, so that the group is no multiple of a vector's or a sub-group's size.
  bool isOdd = false;
};

const std::vector<GroupShape> kGroupShapes{
    {"x", {0}, true},
    {"y", {1}, true},
    {"z", {2}, true},
    {"odd_x", {0}, true, true},
    {"odd_y", {1}, true, true},
    {"z_then_x", {2, 0}, true},
    {"x_and_y", {0, 1}},
    {"x_and_z", {0, 2}},
    {"y_and_z", {1, 2}},
    {"every_axis", {0, 1, 2}},
    {"odd_every_axis", {0, 1, 2}, false, true},
};

std::vector<size_t> sizesOf(const GroupShape& shape, size_t mostItems) {
  NdRange range{.local = {1, 1, 1}};
  const auto room = [&](size_t axis) {
    return std::min(advertised(fmt::format("work_item_size_{}", axis)),
                    mostItems / (range.groupItems() / range.local[axis]));
  };
  for (size_t before = 0; before != range.groupItems();) {
    before = range.groupItems();
    for (const size_t axis : shape.axes)
      range.local[axis] = shape.isLopsided ? room(axis) : std::min(room(axis), 2 * range.local[axis]);
  }
  if (shape.isOdd && range.local[shape.axes[0]] > 1) --range.local[shape.axes[0]];
  return range.local;
}

CLGATE_SUITE(LargestGroup, TableCase<GroupShape>, Matrix("limit/group/{row}").rows(kGroupShapes));

TEST_P(LargestGroup, Runs) {
  const cl::Program& made = program(Source{kOppositeKernel}, {{"opposite", 2}}).handle;
  useMostThatRuns("the largest group", [&](const Attempt& attempt) {
    cl::Kernel entry(made, "opposite");
    entry.setArg(1, cl::Local(advertised("work_group_size") * sizeof(cl_ushort)));
    NdRange range{.local = sizesOf(row(), attempt.of(largestGroupOf(entry)))};
    const std::vector<size_t>& local = range.local;
    range.global = {2 * local[0], 2 * local[1], 2 * local[2]};
    auto out = poisoned<cl_uint>(range.items());
    const GuardedBuffer guarded(std::as_bytes(std::span(out)));
    entry.setArg(0, guarded.buffer());
    must(clEnqueueNDRangeKernel(queue()(), entry(), 3, nullptr, range.global.data(), local.data(), 0, nullptr,
                                nullptr));
    guarded.read(std::as_writable_bytes(std::span(out)), "the output");
    const auto expected = [&](size_t id) {
      const size_t x = id % range.global[0];
      const size_t y = id / range.global[0] % range.global[1];
      const size_t z = id / range.global[0] / range.global[1];
      const size_t place = (z % local[2] * local[1] + y % local[1]) * local[0] + x % local[0];
      return (range.groupItems() - 1 - place) | x / local[0] << 16 | y / local[1] << 20 | z / local[2] << 24;
    };
    EXPECT_THAT(out, HasValues(expected, "the largest group"));
  });
}

}  // namespace
}  // namespace clgate::limit_cases
