#include "core/records/measurements.hpp"
#include "tests/unit/runs.hpp"

namespace clgate {
namespace {

using Repeats = std::vector<double>;

CaseRecord timed(const Repeats& times, const std::string& unit = "launch", double share = 1,
                 double host = 1) {
  CaseRecord record = sampleCase(pass, "", "speed/launch_latency");
  record.measurements = {{"seconds_per_" + unit, times},
                         {measured::kHostShare, {1, share}},
                         {measured::kHostCompute, {host, host}}};
  return record;
}

CaseRecord grown(const Repeats& windows, const char* what = measured::kMemoryGrowth) {
  CaseRecord record = sampleCase(pass, "", "leak/launches");
  record.measurements = {{measured::kCycles, {250}}, {what, windows}};
  return record;
}

std::string ruledOn(const CaseRecord& before, const CaseRecord& now, const Policy& policy = {}) {
  return ruled(runWith({before}), runWith({now}), policy);
}

const Repeats kUsualTimes{10, 11, 10, 30, 10};
const Repeats kDoubledTimes{20, 21, 20, 22, 20};
const Repeats kLevel{0, 4096, 0, 0, -4096, 0};
const Repeats kClimbing{5e5, 5e5, 0, 5e5, 5e5, 5e5};

TEST(Slowdowns, BlockFromTwiceAsLong) {
  EXPECT_EQ(ruledOn(timed(kUsualTimes), timed({11, 12, 50, 10, 12})), "approved");
  EXPECT_EQ(ruledOn(timed(kUsualTimes), timed({19, 19, 19})), "approved slower");
  EXPECT_EQ(ruledOn(timed(kUsualTimes), timed(kDoubledTimes)), "blocked slower");
  EXPECT_EQ(ruledOn(timed(kDoubledTimes), timed(kUsualTimes)), "approved");
}

TEST(Slowdowns, OfBuildsBlockFromTenTimesAsLong) {
  EXPECT_EQ(ruledOn(timed(kUsualTimes, "build"), timed({90, 90, 90}, "build")), "approved slower");
  EXPECT_EQ(ruledOn(timed(kUsualTimes, "build"), timed({100, 100, 100}, "build")), "blocked slower");
}

TEST(Slowdowns, OfUsersKernelsBlockFromFiveTimesAsLongAndNeverWithholdTheVerdict) {
  const auto own = [](double seconds, double share = 1) {
    CaseRecord record = timed({seconds, seconds, seconds}, measured::kRun, share);
    record.id = "user/a/source";
    record.kept["user/a/source:inputs"] = "00";
    return record;
  };
  EXPECT_EQ(ruledOn(own(1), own(1.5)), "approved");
  EXPECT_EQ(ruledOn(own(1), own(4)), "approved slower");
  EXPECT_EQ(ruledOn(own(1), own(5)), "blocked slower");
  EXPECT_EQ(ruledOn(own(1), own(6, 0.5)), "approved noisy");
  EXPECT_EQ(ruledOn(own(1e-5), own(9e-4)), "approved");
  CaseRecord untimed = own(1);
  untimed.measurements.clear();
  EXPECT_EQ(ruledOn(untimed, own(5)), "approved");
}

TEST(Slowdowns, FollowThePolicy) {
  EXPECT_EQ(ruledOn(timed(kUsualTimes), timed(kDoubledTimes), {.blockingSlowdown = 3}), "approved slower");
  EXPECT_EQ(ruledOn(timed(kUsualTimes), timed({12, 12, 12}), {.blockingSlowdown = 1.1}), "blocked slower");
  EXPECT_EQ(ruledOn(timed(kUsualTimes), timed(kDoubledTimes), {.waivers = {{.cases = {"speed/*"}}}}),
            "approved waived");
}

TEST(Slowdowns, ThatNoiseCouldExplainLeaveOnlyAChangedDriverWithoutAVerdict) {
  const std::vector<std::pair<CaseRecord, CaseRecord>> rows{
      {timed(kUsualTimes), timed(kDoubledTimes, "launch", 0.5)},
      {timed(kUsualTimes), timed(kDoubledTimes, "launch", 1, 2)},
      {timed(kUsualTimes), timed({10, 11, 40, 60, 90})},
      {timed(kUsualTimes, "launch", 0.5), timed(kDoubledTimes)},
  };
  for (const auto& [before, now] : rows) {
    EXPECT_EQ(ruledOn(before, now), "none noisy");
    EXPECT_EQ(ruledOnOwnDriver({before}, {now}), "approved noisy");
  }
}

TEST(Slowdowns, ThatABusyBaselineCouldHideGiveNoVerdict) {
  const CaseRecord busy = timed(kDoubledTimes, "byte", 0.5);
  EXPECT_EQ(ruledOn(busy, timed({22, 22, 22}, "byte")), "none noisy");
  EXPECT_EQ(ruledOn(busy, timed(kUsualTimes, "byte")), "approved");
  EXPECT_EQ(ruledOnOwnDriver({busy}, {timed({22, 22, 22}, "byte")}), "approved");
}

TEST(Slowdowns, ThatASlowHostCouldHideGiveNoVerdict) {
  const CaseRecord throttled = timed({30, 30, 30}, "byte", 1, 3);
  EXPECT_EQ(ruledOn(throttled, timed({50, 50, 50}, "byte")), "none noisy");
  EXPECT_EQ(ruledOn(throttled, timed(kUsualTimes, "byte")), "approved");
  EXPECT_EQ(ruledOnOwnDriver({throttled}, {timed({30, 30, 30}, "byte")}), "approved");
}

TEST(Slowdowns, AreNotApprovedWhereOneFailedTryCostTheBaselineItsTimes) {
  CaseRecord hung = sampleCase(timeout, "timeout", "speed/launch_latency");
  EXPECT_EQ(ruledOn(hung, timed(kUsualTimes)), "approved fixed");
  hung.tries = {timeout, pass, pass};
  EXPECT_EQ(ruledOn(hung, timed(kUsualTimes)), "none incomparable");
}

TEST(Slowdowns, BeyondWhatNoiseExplainsStillBlock) {
  EXPECT_EQ(ruledOn(timed(kUsualTimes), timed({170, 170, 170}, "launch", 1, 1.5)), "blocked slower");
  EXPECT_EQ(ruledOn(timed(kUsualTimes), timed({50, 50, 900, 900, 900})), "blocked slower");
  EXPECT_EQ(ruledOn(timed(kUsualTimes), timed({10, 10, 500, 500, 500})), "blocked slower");
  EXPECT_EQ(ruledOn(timed(kUsualTimes), timed({900, 900, 900}, "launch", 0.5)), "blocked slower");
  EXPECT_EQ(ruledOn(timed(kUsualTimes, "launch", 0.5), timed({900, 900, 900})), "blocked slower");
}

TEST(Measurements, ThatTheBaselineLacksLeaveAChangedDriverWithoutAVerdict) {
  EXPECT_EQ(ruled(runWith({}), runWith({timed(kUsualTimes)})), "none incomparable");
  EXPECT_EQ(ruled(runWith({}), runWith({grown(kClimbing)})), "none incomparable");
  EXPECT_EQ(ruled(runWith({}), runWith({grown(kLevel)})), "approved");
  EXPECT_EQ(ruledOnOwnDriver({}, {timed(kUsualTimes)}), "approved warning");
}

CaseRecord withHandoffs(CaseRecord record, const Repeats& handoffs) {
  record.measurements[measured::kHostHandoff] = handoffs;
  return record;
}

// Microseconds and nanoseconds of an unchanged driver, on a virtual machine whose two cores change dies.
TEST(Slowdowns, OfLaunchesAreNoiseAsFarAsDistantCoresExplainThem) {
  const auto ruledAt = [](double time, const Repeats& handoffs, const std::string& unit = "launch") {
    return ruledOn(withHandoffs(timed({4.9, 4.9, 4.9}, unit), {124, 131}),
                   withHandoffs(timed({time, time, time}, unit), handoffs));
  };
  EXPECT_EQ(ruledAt(12.0, {453, 452}), "none noisy");
  EXPECT_EQ(ruledAt(16.7, {453, 146}), "none noisy");
  EXPECT_EQ(ruledAt(12.0, {147, 170}), "blocked slower");
  EXPECT_EQ(ruledAt(30.0, {453, 452}), "blocked slower");
  EXPECT_EQ(ruledAt(12.0, {453, 452}, "operation"), "blocked slower");
}

TEST(Slowdowns, AreNotJudgedAcrossKindsOfMachine) {
  RunRecord now = runWith({timed(kDoubledTimes)});
  now.host.processor = "another";
  EXPECT_EQ(ruled(runWith({timed(kUsualTimes)}), now), "none incomparable");
  EXPECT_EQ(ruled(installed(runWith({timed(kUsualTimes)})), installed(now)), "approved warning");
}

TEST(Leaks, BlockWhereTheyAreSteadyAndNew) {
  EXPECT_EQ(ruledOn(grown(kLevel), grown(kClimbing)), "blocked leaking");
  EXPECT_EQ(ruledOn(grown(kLevel), grown({9e6, 9e6, 0, 0, 0, 0})), "approved");
  EXPECT_EQ(ruledOn(grown(kClimbing), grown(kClimbing)), "approved leaking");
  EXPECT_EQ(ruledOn(grown(kClimbing), grown(Repeats(6, 2e6))), "blocked leaking");
  EXPECT_EQ(ruledOn(grown(kLevel), grown(kClimbing), {.leakBytes = 4096}), "approved");
  EXPECT_EQ(ruled(nullptr, runWith({grown(kClimbing)})), "approved leaking");
}

TEST(Leaks, OfDescriptorsAndThreadsCountFromOne) {
  for (const char* what : {measured::kDescriptorGrowth, measured::kThreadGrowth}) {
    EXPECT_EQ(ruledOn(grown(Repeats(6, 0), what), grown(Repeats(6, 1), what)), "blocked leaking");
    EXPECT_EQ(ruledOn(grown(Repeats(6, 0), what), grown({2, 0, 0, 1, 0, 0}, what)), "approved");
  }
}

TEST(Leaks, OfEachKindAreAFindingOfTheirOwn) {
  CaseRecord level = grown(kLevel);
  CaseRecord climbing = grown(kClimbing);
  level.measurements[measured::kThreadGrowth] = Repeats(6, 0);
  climbing.measurements[measured::kThreadGrowth] = Repeats(6, 1);
  EXPECT_EQ(ruledOn(level, climbing), "blocked leaking leaking");
}

}  // namespace
}  // namespace clgate
