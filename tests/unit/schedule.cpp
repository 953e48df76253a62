#include "gate/supervise/schedule.hpp"

#include <gmock/gmock.h>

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

std::vector<std::string> dealtTo(size_t worker, const DeviceRecord* before = nullptr) {
  BatchQueue queue(scheduleOf(kMixedPlan, before).shared);
  std::vector<std::string> names;
  while (const auto batch = queue.nextFor(worker)) names.push_back(batch->front().batch);
  return names;
}

TEST(Scheduling, KeepsHealthAndExclusiveCasesApart) {
  const Schedule schedule = scheduleOf(kMixedPlan, nullptr);
  EXPECT_EQ(schedule.health.at(0).front().id, "health/context");
  EXPECT_EQ(schedule.exclusive.at(0).front().id, "speed/build");
  EXPECT_EQ(schedule.shared.size(), 4);
}

TEST(Scheduling, GivesErrorCasesToFewWorkersFirstAndToTheOthersLast) {
  EXPECT_THAT(dealtTo(0), testing::ElementsAre("smoke", "math", "queries", "errors"));
  EXPECT_THAT(dealtTo(1), testing::ElementsAre("errors", "smoke", "math", "queries"));
  EXPECT_EQ(dealtTo(2), dealtTo(0));
}

TEST(Scheduling, StartsWithMathProgramsWithoutABaseline) {
  const std::vector<PlannedCase> plan{{.id = "integer/program/sums/source", .batch = "sums"},
                                      {.id = "integer/abs/int/source", .batch = "sums"},
                                      {.id = "math/program/functions_float/source", .batch = "float"},
                                      {.id = "math/program/functions_double/source", .batch = "double"}};
  std::vector<std::string> order;
  for (const Batch batch : scheduleOf(plan, nullptr).shared) order.push_back(batch.front().batch);
  EXPECT_THAT(order, testing::ElementsAre("double", "float", "sums"));
}

TEST(Scheduling, StartsWithWhatTookLongestInTheBaseline) {
  const DeviceRecord before{.cases = {{.id = "query/name", .seconds = 5}}};
  EXPECT_THAT(dealtTo(0, &before), testing::ElementsAre("smoke", "queries", "math", "errors"));
}

}  // namespace
}  // namespace clgate
