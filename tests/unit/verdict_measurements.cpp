#include "records/measurements.hpp"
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

TEST(Slowdowns, OfBuildsAreOnlyShown) {
  EXPECT_EQ(ruledOn(timed(kUsualTimes, "build"), timed({90, 90, 90}, "build")), "approved slower");
}

TEST(Slowdowns, FollowThePolicy) {
  EXPECT_EQ(ruledOn(timed(kUsualTimes), timed(kDoubledTimes), {.blockingSlowdown = 3}), "approved slower");
  EXPECT_EQ(ruledOn(timed(kUsualTimes), timed({12, 12, 12}), {.blockingSlowdown = 1.1}), "blocked slower");
  EXPECT_EQ(ruledOn(timed(kUsualTimes), timed(kDoubledTimes), {.waivers = {{.cases = {"speed/*"}}}}),
            "approved waived");
}

TEST(Slowdowns, ThatNoiseHidesAreSaidAndDoNotBlock) {
  EXPECT_EQ(ruledOn(timed(kUsualTimes), timed(kDoubledTimes, "launch", 0.5)), "approved noisy");
  EXPECT_EQ(ruledOn(timed(kUsualTimes), timed(kDoubledTimes, "launch", 1, 2)), "approved noisy");
  EXPECT_EQ(ruledOn(timed(kUsualTimes), timed({10, 11, 40, 60, 90})), "approved noisy");
  EXPECT_EQ(ruledOn(timed(kDoubledTimes, "launch", 0.5), timed(kDoubledTimes)), "approved noisy");
}

TEST(Slowdowns, BeyondWhatNoiseExplainsStillBlock) {
  EXPECT_EQ(ruledOn(timed(kUsualTimes), timed({170, 170, 170}, "launch", 1, 1.5)), "blocked slower");
  EXPECT_EQ(ruledOn(timed(kUsualTimes), timed({50, 50, 900, 900, 900})), "blocked slower");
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
  EXPECT_EQ(ruledAt(12.0, {453, 452}), "approved noisy");
  EXPECT_EQ(ruledAt(16.7, {453, 146}), "approved noisy");
  EXPECT_EQ(ruledAt(12.0, {147, 170}), "blocked slower");
  EXPECT_EQ(ruledAt(30.0, {453, 452}), "blocked slower");
  EXPECT_EQ(ruledAt(12.0, {453, 452}, "operation"), "blocked slower");
}

TEST(Slowdowns, AreNotJudgedAcrossKindsOfMachine) {
  RunRecord now = runWith({timed(kDoubledTimes)});
  now.host.processor = "another";
  EXPECT_EQ(ruled(runWith({timed(kUsualTimes)}), now), "approved warning");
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

}  // namespace
}  // namespace clgate
