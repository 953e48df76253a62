// cl_khr_suggested_local_work_size: the suggestion is what a launch without a local size gets.
#include "suites/extension/extension.hpp"

namespace clgate::extension_cases {
namespace {

constexpr ExtensionFunction<decltype(getKernelSuggestedLocalWorkSize)> kSuggestLocalSize{
    "clGetKernelSuggestedLocalWorkSizeKHR"};

constexpr const char* kSuggestionSource = R"(
void note_groups(global uint* sizes) {
  for (int axis = 0; axis < 3; ++axis) {
    if (get_global_id(axis) != get_global_offset(axis)) return;
  }
  for (int axis = 0; axis < 3; ++axis) sizes[axis] = get_local_size(axis);
}
kernel void plain(global uint* sizes) { note_groups(sizes); }
kernel void with_tile(global uint* sizes, local uint* tile) {
  if (get_local_id(0) + get_local_id(1) + get_local_id(2) == 0) tile[0] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  note_groups(sizes + tile[0]);
})";

struct SuggestionRange {
  const char* name;
  NdRange range;
};

const std::vector<SuggestionRange> kSuggestionRanges{
    {"one_item", {{1}}},
    {"prime", {{4099}}},
    {"large", {{3 << 18}}},
    {"offset", {.global = {960}, .offset = {37}}},
    {"2d", {{96, 35}}},
    {"2d_narrow", {{1, 4096}}},
    {"3d_offset", {.global = {12, 64, 7}, .offset = {1, 2, 3}}},
};

CLGATE_SUITE(ExtensionSuggestion, TableCase<SuggestionRange>,
             Matrix("extension/cl_khr_suggested_local_work_size/{row}").rows(kSuggestionRanges));

TEST_P(ExtensionSuggestion, IsWhatRuns) {
  require("cl_khr_suggested_local_work_size");
  const NdRange& range = row().range;
  const Program& both = program(Source{kSuggestionSource}, {{"plain", 1}, {"with_tile", 2}});
  for (const bool hasTile : {false, true}) {
    auto used = poisoned<cl_uint>(3);
    Launch launch = kernel(both, hasTile ? "with_tile" : "plain");
    launch.range(range).with(used);
    if (hasTile) launch.with(Local<cl_uchar>{device().info<cl_ulong>(CL_DEVICE_LOCAL_MEM_SIZE) / 2});
    // Those beyond the range's dimensions must stay as they are.
    std::vector<size_t> suggested(4, SIZE_MAX);
    must(kSuggestLocalSize(queue()(), launch.prepared()(), range.global.size(),
                           range.offset.empty() ? nullptr : range.offset.data(), range.global.data(),
                           suggested.data()));
    launch.run();
    std::vector<size_t> expected(used.begin(), used.begin() + range.global.size());
    expected.resize(suggested.size(), SIZE_MAX);
    expectRule(suggested == expected, "the suggested local size is not the one that a launch gets",
               fmt::format("{} for {}, which got {}", std::span(suggested).first(range.global.size()),
                           lastKernelName(), used));
  }
}

CLGATE_SUITE(ExtensionRequiredSuggestion, Case, Matrix("extension/cl_khr_suggested_local_work_size/{case}"));

// No other size could be launched. Older texts refuse such a kernel without a local size, so a refusal is
// right too.
TEST_P(ExtensionRequiredSuggestion, RequiredSize) {
  require("cl_khr_suggested_local_work_size");
  requireLimit("work_group_size", 6);
  const Source source{
      "__attribute__((reqd_work_group_size(3, 2, 1))) kernel void fixed(global int* out) { *out = 1; }"};
  auto out = poisoned<cl_int>(1);
  Launch launch = kernel(program(source, {{"fixed", 1}}));
  const std::array<size_t, 2> global{96, 64};
  std::array<size_t, 2> suggested{};
  const cl_int code = kSuggestLocalSize(queue()(), launch.with(out).prepared()(), 2, nullptr, global.data(),
                                        suggested.data());
  if (tolerate({CL_INVALID_WORK_GROUP_SIZE})) return;
  must(code);
  EXPECT_THAT(suggested,
              OrFail(testing::ElementsAre(3, 2), "the suggested local size is not the required one"));
}

}  // namespace
}  // namespace clgate::extension_cases
