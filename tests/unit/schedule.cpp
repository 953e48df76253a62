#include "gate/supervise/schedule.hpp"

#include <gmock/gmock.h>

#include "gate/supervise/batch_queue.hpp"

namespace clgate {
namespace {

const std::vector<PlannedCase> kMixedPlan{
    {.id = "health/context", .tier = Tier::smoke, .batch = "health"},
    {.id = "image/window_level/source", .tier = Tier::smoke, .batch = "smoke"},
    {.id = "api/clFlush/unbroken", .batch = "errors"},
    {.id = "api/clFlush/queue_null", .batch = "errors", .rule = "clFlush:CL_INVALID_COMMAND_QUEUE"},
    {.id = "query/name", .batch = "queries"},
    {.id = "query/vendor", .batch = "queries"},
    {.id = "speed/build", .batch = "speed", .exclusive = true},
    {.id = "math/sin/float/source", .batch = "math"},
    {.id = std::string(kProcessExitCase)},
};

using testing::ElementsAre;
using BatchNames = std::vector<std::string>;

const Forecast kNothingForetold = [](const std::string&) { return Outlook{}; };

Forecast damageBy(const std::set<std::string>& ids) {
  return [=](const std::string& id) {
    return Outlook{.crashes = ids.contains(id), .damages = ids.contains(id)};
  };
}

// The workers ask in this order. One that gets nothing shows as "".
BatchNames dealt(const std::vector<PlannedCase>& plan, const std::vector<size_t>& workers,
                 const DeviceRecord* before = nullptr) {
  const Schedule schedule(plan, kNothingForetold);
  BatchQueue queue(schedule.shared, kNothingForetold, CaseIndex(before));
  BatchNames names;
  for (const size_t worker : workers) {
    const auto batch = queue.nextFor(worker);
    names.push_back(batch ? batch->front().batch : "");
  }
  return names;
}

std::vector<BatchNames> sharedIds(const Schedule& schedule) {
  std::vector<BatchNames> all;
  for (const Batch batch : schedule.shared)
    std::ranges::transform(batch, std::back_inserter(all.emplace_back()), &PlannedCase::id);
  return all;
}

TEST(Scheduling, KeepsHealthAndExclusiveCasesApart) {
  const Schedule schedule(kMixedPlan, kNothingForetold);
  EXPECT_EQ(schedule.health.at(0).front().id, "health/context");
  EXPECT_EQ(schedule.exclusive.at(0).front().id, "speed/build");
  EXPECT_EQ(schedule.shared.size(), 4);
}

TEST(Scheduling, TakesAnExclusiveRowOutOfItsBatch) {
  const std::vector<PlannedCase> plan{{.id = "limit/small"}, {.id = "limit/large", .exclusive = true}};
  EXPECT_THAT(sharedIds(Schedule(plan, kNothingForetold)), ElementsAre(BatchNames{"limit/small"}));
}

TEST(Scheduling, PutsAnExpectedCrashLastInItsBatchButLeavesTheProgramFirst) {
  const std::vector<PlannedCase> plan{
      {.id = "integer/program/sums"}, {.id = "integer/abs"}, {.id = "integer/add"}};
  EXPECT_THAT(sharedIds(Schedule(plan, damageBy({"integer/program/sums", "integer/abs"}))),
              ElementsAre(BatchNames{"integer/program/sums", "integer/add", "integer/abs"}));
}

TEST(Scheduling, TakesGraphsThatDoDamageOutOfTheirBatch) {
  const std::vector<PlannedCase> plan{{.id = "random/commands/1/15"}, {.id = "random/commands/1/19"}};
  const Forecast forecast = damageBy({plan[0].id});
  const Schedule schedule(plan, forecast);
  EXPECT_THAT(sharedIds(schedule), ElementsAre(BatchNames{plan[1].id}, BatchNames{plan[0].id}));
  EXPECT_EQ(harmOf(schedule.shared.at(0), forecast), Harm::failedGraphs);
  EXPECT_EQ(harmOf(schedule.shared.at(1), forecast), Harm::damage);
}

TEST(Scheduling, StartsWithTheSmokeTierAndThenWithMathPrograms) {
  const std::vector<PlannedCase> plan{{.id = "kernel/index3d/source", .tier = Tier::smoke, .batch = "smoke"},
                                      {.id = "integer/program/sums/source", .batch = "sums"},
                                      {.id = "integer/abs/int/source", .batch = "sums"},
                                      {.id = "math/program/functions_float_1/source", .batch = "float"}};
  EXPECT_THAT(dealt(plan, {0, 0, 0, 0}), ElementsAre("smoke", "float", "sums", ""));
}

TEST(Scheduling, StartsWithWhatTookLongestInTheBaseline) {
  const DeviceRecord before{.cases = {{.id = "query/name", .seconds = 5}}};
  EXPECT_THAT(dealt(kMixedPlan, {0, 0}, &before), ElementsAre("smoke", "queries"));
}

TEST(Scheduling, KeepsAWorkerWithTheErrorCasesThatItHasBegun) {
  const std::vector<PlannedCase> plan{{.id = "api/a", .batch = "a", .rule = "rule"},
                                      {.id = "api/b", .batch = "b", .rule = "rule"},
                                      {.id = "query/c", .batch = "c"}};
  const DeviceRecord before{.cases = {{.id = "api/a", .seconds = 9},
                                      {.id = "api/b", .seconds = 1},
                                      {.id = "query/c", .seconds = 20}}};
  EXPECT_THAT(dealt(plan, {0, 0, 0}, &before), ElementsAre("a", "b", "c"));
  EXPECT_THAT(dealt(plan, {0, 1, 1, 0}, &before), ElementsAre("a", "c", "", "b"));
}

TEST(Scheduling, GivesLargeCasesToOneWorkerAndLeakCasesLast) {
  const std::vector<PlannedCase> plan{{.id = "leak/a", .batch = "leak", .demand = Demand::freshProcess},
                                      {.id = "memory/a", .batch = "large", .demand = Demand::muchMemory},
                                      {.id = "memory/b", .batch = "larger", .demand = Demand::muchMemory},
                                      {.id = "query/c", .batch = "plain"}};
  EXPECT_THAT(dealt(plan, {0, 1, 1, 1, 0}), ElementsAre("large", "plain", "leak", "", "larger"));
  Schedule tight(plan, kNothingForetold);
  tight.makeLargeCasesExclusive();
  EXPECT_EQ(tight.exclusive.size(), 2);
  EXPECT_EQ(tight.shared.size(), 2);
}

}  // namespace
}  // namespace clgate
