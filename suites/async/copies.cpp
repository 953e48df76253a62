// Asynchronous copies in both directions, and prefetch, at every type and width.
#include "fixtures/tables/kernel_table.hpp"
#include "suites/suite.hpp"

namespace clgate::async_cases {
namespace {

// Each width has a stretch of vectors in a tile, and one that is kWidestStride times as long in a global
// block. The widest come first, so that all are aligned. A copy starts at the second vector.
struct Stretch {
  int width;
  // Of a vector, and of the stretch's start, in scalars.
  size_t step;
  size_t start;
};

constexpr size_t kStretchVectors = 24;
constexpr size_t kWidestStride = 3;
constexpr auto kStretches =
    std::to_array<Stretch>({{16, 16, 0}, {8, 8, 384}, {4, 4, 576}, {3, 4, 672}, {2, 2, 768}, {1, 1, 816}});
constexpr size_t kTile = 848;
constexpr size_t kBlock = kWidestStride * kTile;
constexpr size_t kCopyGroups = 2;
constexpr size_t kCopyGroupItems = 16;
static_assert(kStretches.back().start + kStretchVectors <= kTile && kTile % 16 == 0);

// The two directions use different data, so that their faults cannot cancel.
constexpr const char* kCopyBody = R"(
  local $T16 tiles[2 * $SIZE / 16];
  local $T* arriving = (local $T*)tiles;
  local $T* leaving = arriving + $SIZE;
  global const $T* from = in + get_group_id(0) * $BLOCK;
  global $T* to = out + get_group_id(0) * $BLOCK;
  for (uint i = get_local_id(0); i < 2 * $SIZE; i += get_local_size(0)) arriving[i] = firstTiles[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  event_t events[2];
$COPIES
  wait_group_events(2, events);
  for (uint i = get_local_id(0); i < $SIZE; i += get_local_size(0)) {
    arrived[get_group_id(0) * $SIZE + i] = arriving[i];
  }
)";

constexpr const char* kCopyCalls =
    "  events[0] = $COPY((local $V*)(arriving + $NEAR) + 1, (global const $V*)(from + $FAR) + 1, $AMOUNT, "
    "$E0);\n"
    "  events[1] = $COPY((global $V*)(to + $FAR) + 1, (local const $V*)(leaving + $NEAR) + 1, $AMOUNT, "
    "$E1);\n";

const char* copyFunction(bool strided) {
  return strided ? "async_work_group_strided_copy" : "async_work_group_copy";
}

KernelText copyText(const Scalar& type, bool strided) {
  std::string copies;
  for (const Stretch& stretch : kStretches) {
    // The later copies join the first one's event.
    const bool first = copies.empty();
    copies += withSlots(kCopyCalls, {{"$COPY", copyFunction(strided)},
                                     {"$V", type.vector(stretch.width)},
                                     {"$NEAR", std::to_string(stretch.start)},
                                     {"$FAR", std::to_string(kWidestStride * stretch.start)},
                                     {"$AMOUNT", strided ? "count, stride" : "count"},
                                     {"$E0", first ? "0" : "events[0]"},
                                     {"$E1", first ? "0" : "events[1]"}});
  }
  const std::string name = type.name;
  return {{"global " + name + "* arrived", "global " + name + "* out", "global const " + name + "* in",
           "global const " + name + "* firstTiles", "uint count", "uint stride"},
          withSlots(kCopyBody, {{"$COPIES", copies},
                                {"$SIZE", std::to_string(kTile)},
                                {"$BLOCK", std::to_string(kBlock)},
                                {"$T", name}})};
}

struct CopyShape {
  size_t count;
  size_t stride;
};

// One end of a copy: each group's part is `size` scalars long, and its stretches are `scale` times a tile's.
struct CopyEnd {
  const std::vector<Bits>& before;
  size_t first;
  size_t size;
  size_t scale;
  size_t stride;

  Bits at(size_t group, size_t index) const { return before[first + group * size + index]; }
};

void expectCopied(const std::string& what, const Column& actual, const CopyEnd& from, const CopyEnd& to,
                  const CopyShape& shape) {
  for (const Stretch& stretch : kStretches) {
    const size_t length = to.scale * kStretchVectors * stretch.step;
    ColumnCheck check(actual, fmt::format("{} of {}", what, actual.type.vector(stretch.width)),
                      kCopyGroups * length);
    for (size_t i = 0; i < kCopyGroups * length; ++i) {
      const size_t group = i / length;
      const size_t vector = i % length / stretch.step;
      const size_t component = i % stretch.step;
      const bool copied =
          vector > 0 && (vector - 1) % to.stride == 0 && (vector - 1) / to.stride < shape.count;
      // The fourth place of a three-component vector holds no value.
      if (copied && component >= static_cast<size_t>(stretch.width)) continue;
      const size_t place = to.scale * stretch.start + i % length;
      const size_t source = copied ? 1 + (vector - 1) / to.stride * from.stride : 0;
      const Bits expected =
          copied ? from.at(group, from.scale * stretch.start + source * stretch.step + component)
                 : to.at(group, place);
      check.expect(group * to.scale * kTile + place, expected, vector, [&](const std::string& difference) {
        return fmt::format("component {} {}{} (count {}, stride {}, from [1])", component, difference,
                           copied ? "" : " as before", shape.count, shape.stride);
      });
    }
    check.report();
  }
}

void checkCopies(const Scalar& type, bool strided, const BuiltKernel& built) {
  const auto in = ordinaryValues(type, kCopyGroups * kBlock, 1);
  const auto firstOut = ordinaryValues(type, kCopyGroups * kBlock, 2);
  const auto firstTiles = ordinaryValues(type, 2 * kTile, 3);
  const Column source = packed(type, in);
  const Column tiles = packed(type, firstTiles);
  std::vector<CopyShape> shapes{{21, 3}, {5, 2}};
  if (built.thorough) shapes.insert(shapes.end(), {{1, 3}, {kCopyGroupItems, 1}, {23, 3}});
  for (CopyShape shape : shapes) {
    if (!strided) shape.stride = 1;
    Column arrived = poisoned(type, kCopyGroups * kTile);
    Column out = packed(type, firstOut);
    built.launch(rangeOfGroups(kCopyGroups, {kCopyGroupItems}))
        .run(arrived.bytes, out.bytes, source.bytes, tiles.bytes, static_cast<cl_uint>(shape.count),
             static_cast<cl_uint>(shape.stride));
    const std::string function = copyFunction(strided);
    expectCopied(function + " to local memory", arrived, {in, 0, kBlock, kWidestStride, shape.stride},
                 {firstTiles, 0, 0, 1, 1}, shape);
    expectCopied(function + " to global memory", out, {firstTiles, kTile, 0, 1, 1},
                 {firstOut, 0, kBlock, kWidestStride, shape.stride}, shape);
  }
}

KernelText prefetchText(const Scalar& type) {
  std::string body = "  const size_t i = get_global_id(0);\n";
  for (const Stretch& stretch : kStretches) {
    body += fmt::format("  prefetch((global const {}*)in + i / 16, 2);\n", type.vector(stretch.width));
  }
  const std::string name = type.name;
  return {{"global " + name + "* out", "global const " + name + "* in"}, body + "  out[i] = in[i];\n"};
}

// All that a prefetch promises is to change nothing.
void checkPrefetch(const Scalar& type, const BuiltKernel& built) {
  constexpr size_t kItems = 64;
  const auto in = packed(type, ordinaryValues(type, kItems + 16, 1)).bytes;
  auto out = poisoned<uint8_t>(kItems * type.bytes());
  built.launch().global(kItems).run(out, in);
  EXPECT_THAT(out, HasValues([&](size_t i) { return in[i]; },
                             fmt::format("the bytes that are read after a prefetch of {}", type.name)));
}

KernelTable asyncTable() {
  const ProgramSettings settings{.preamble = kNoVectorizing};
  KernelTable table;
  for (const Scalar& type : kScalarTypes) {
    const auto add = [&](const TableKernel& entry) { addKernel(table, "copies", {type}, settings, entry); };
    add(tableKernel(rowName("copy", type), copyText, checkCopies, type, false));
    add(tableKernel(rowName("strided_copy", type), copyText, checkCopies, type, true));
    add(tableKernel(rowName("prefetch", type), prefetchText, checkPrefetch, type));
  }
  return table;
}

CLGATE_SUITE(AsyncCopies, KernelTableCase, kernelTable("async", asyncTable()));
TEST_P(AsyncCopies, Kernel) { runKernel(); }

}  // namespace
}  // namespace clgate::async_cases
