// How work-groups are divided into sub-groups, and the sub-group barrier. The division is the driver's
// choice, so its answers are held against one another.
#include "fixtures/tables/kernel_table.hpp"
#include "fixtures/trace/kernel_results.hpp"
#include "suites/suite.hpp"

namespace clgate::sub_group_cases {
namespace {

constexpr const char* kSeatBody = R"(
  global uint* seat = out + 7 * get_global_linear_id();
  seat[0] = (get_group_id(2) * get_num_groups(1) + get_group_id(1)) * get_num_groups(0) + get_group_id(0);
  seat[1] = get_sub_group_id();
  seat[2] = get_sub_group_local_id();
  seat[3] = get_sub_group_size();
  seat[4] = get_max_sub_group_size();
  seat[5] = get_num_sub_groups();
  seat[6] = get_enqueued_num_sub_groups();
)";

struct Seat {
  cl_uint group, team, lane, size, largest, teams, enqueuedTeams;
};

void checkLayout(const NdRange& range, const BuiltKernel& built) {
  auto seats = poisoned<Seat>(range.items());
  built.launch(range).run(seats);
  std::map<cl_uint, std::map<cl_uint, std::multiset<cl_uint>>> groups;
  for (const Seat& seat : seats) groups[seat.group][seat.team].insert(seat.lane);

  const auto expectAll = [&](const std::string& rule, const auto& holds) {
    const auto seat = std::ranges::find_if_not(seats, holds);
    if (seat == seats.end()) return;
    trace::rejectBytes(std::as_bytes(std::span(seats)), "");
    const auto& teams = groups[seat->group];
    journal::fail(
        {.message = fmt::format("{}: over {}, work-item {} has id {} in sub-group {}, which has {} items "
                                "and is one of {}; it is told size {}, maximum {}, count {}, enqueued {}",
                                rule, shownRange(range), seat - seats.begin(), seat->lane, seat->team,
                                teams.at(seat->team).size(), teams.size(), seat->size, seat->largest,
                                seat->teams, seat->enqueuedTeams),
         .signature = rule});
  };
  const auto lanes = [&](const Seat& seat) -> const auto& { return groups[seat.group][seat.team]; };
  const auto teamCount = [&](cl_uint group) { return groups[group].size(); };
  expectAll("get_sub_group_id leaves a gap",
            [&](const Seat& seat) { return seat.team < teamCount(seat.group); });
  expectAll("get_sub_group_local_id repeats, or leaves a gap", [&](const Seat& seat) {
    return seat.lane < lanes(seat).size() && lanes(seat).count(seat.lane) == 1;
  });
  expectAll("get_sub_group_size is wrong", [&](const Seat& seat) { return seat.size == lanes(seat).size(); });
  expectAll("get_max_sub_group_size varies, or is too small",
            [&](const Seat& seat) { return seat.largest == seats[0].largest && seat.largest >= seat.size; });
  expectAll("get_num_sub_groups is wrong",
            [&](const Seat& seat) { return seat.teams == teamCount(seat.group); });
  // The first work-group is a whole one.
  expectAll("get_enqueued_num_sub_groups is wrong",
            [&](const Seat& seat) { return seat.enqueuedTeams == teamCount(seats[0].group); });
  expectAll("a sub-group before the last differs in size from the first", [&](const Seat& seat) {
    const size_t first = groups[seat.group].begin()->second.size();
    const size_t size = lanes(seat).size();
    return seat.team + 1 == teamCount(seat.group) ? size <= first : size == first;
  });
}

TableKernel layoutKernel(const std::string& name, const std::vector<NdRange>& ranges) {
  return {"layout/" + name,
          [] {
            return KernelText{{"global uint* out"}, kSeatBody};
          },
          [=](const BuiltKernel& built) {
            for (const NdRange& range : ranges) {
              if (range.global[0] % range.local[0] != 0) require("non_uniform_groups");
              checkLayout(range, built);
            }
          }};
}

// Each work-item reads what the next lane wrote, and reports both values.
constexpr const char* kSubGroupBarrierBody = R"(
  const uint lane = get_sub_group_local_id(), size = get_sub_group_size(), team = get_sub_group_id();
  const uint first = min(team * get_max_sub_group_size(), 512 - size);
  local uint tile[512];
  $SPACE uint* shared = $SHARED + first;
  (void)tile;
  shared[lane] = 1000 * team + lane;
  $BARRIER;
  out[get_global_id(0)] = shared[(lane + 1) % size];
  expected[get_global_id(0)] = 1000 * team + (lane + 1) % size;
)";

TableKernel barrierKernel(const std::string& name, bool inLocal, const std::string& call) {
  const auto text = [=] {
    return KernelText{
        {"global uint* out", "global uint* expected", "global uint* scratch"},
        withSlots(kSubGroupBarrierBody, {{"$SPACE", inLocal ? "local" : "global"},
                                         {"$SHARED", inLocal ? "tile" : "scratch + 512 * get_group_id(0)"},
                                         {"$BARRIER", call}})};
  };
  const auto check = [=](const BuiltKernel& built) {
    const NdRange range = rangeOfGroups(3, {77});
    auto out = poisoned<cl_uint>(range.items());
    std::vector<cl_uint> expected(range.items());
    auto scratch = poisoned<cl_uint>(3 * 512);
    built.launch(range).run(out, expected, scratch);
    EXPECT_THAT(out, HasValues(expected, call));
  };
  return {"barrier/" + name, text, check};
}

KernelTable layoutTable() {
  return {{"layout",
           {.needs = {"__opencl_c_subgroups"}, .language = 200},
           {layoutKernel("1d", {{{154}, {77}}, {{3}, {1}}}),
            layoutKernel("2d_and_3d", {{{32, 8}, {16, 4}}, {{14, 5, 4}, {7, 5, 2}}}),
            layoutKernel("uneven", {NdRange{{150}, {64}}}),
            barrierKernel("local", true, "sub_group_barrier(CLK_LOCAL_MEM_FENCE)"),
            barrierKernel("global", false, "sub_group_barrier(CLK_GLOBAL_MEM_FENCE)"),
            barrierKernel("with_scope", true,
                          "sub_group_barrier(CLK_LOCAL_MEM_FENCE, memory_scope_work_group)")}}};
}

CLGATE_SUITE(SubGroupLayout, KernelTableCase, kernelTable("sub_group", layoutTable()));
TEST_P(SubGroupLayout, Kernel) { runKernel(); }

}  // namespace
}  // namespace clgate::sub_group_cases
