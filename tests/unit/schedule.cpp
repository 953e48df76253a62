#include "gate/supervise/schedule.hpp"

#include <gmock/gmock.h>

#include "core/system/scratch_folder.hpp"
#include "gate/supervise/private_caches.hpp"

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

constexpr uint64_t kGiB = uint64_t{1} << 30;
const DeviceRecord kLargeCard{.type = "gpu",
                              .capabilities = {.memory = {{"global_memory_bytes", 80 * kGiB}}}};

TEST(Workers, OfAllCardsFitTheHost) {
  const std::vector cards(8, kLargeCard);
  for (const HostRoom room : {HostRoom{4, 512 * kGiB}, {64, 8 * kGiB}, {20, 64 * kGiB}, {224, 2048 * kGiB}}) {
    const size_t atOnce = devicesAtOnce(cards, room);
    const size_t workers = atOnce * defaultJobs(kLargeCard, 6000, room.shareOf(atOnce));
    EXPECT_LE(workers, room.cores);
    EXPECT_LE(workers * 2 * kGiB, room.bytes);
    EXPECT_GE(workers, 4);
  }
  EXPECT_EQ(devicesAtOnce(cards, {1, kGiB}), 1);
}

TEST(Workers, KeepToTheQuotaOfAControlGroupAbove) {
  const ScratchFolder root("clgate-quota-");
  fs::create_directories(root.path() / "proc/self");
  fs::create_directories(root.path() / "sys/fs/cgroup/pod/job");
  writeAtomically(root.path() / "proc/self/cgroup", "0::/pod/job\n");
  writeAtomically(root.path() / "sys/fs/cgroup/pod/job/cpu.max", "max 100000\n");
  EXPECT_GE(usableCores(root.path()), usableCores());
  writeAtomically(root.path() / "sys/fs/cgroup/pod/cpu.max", "50000 100000\n");
  EXPECT_EQ(usableCores(root.path()), 1);
}

TEST(Workers, GetTheRunsOwnCacheForEveryVendorsCompiler) {
  const PrivateCaches caches;
  for (const char* variable : {"AMD_COMGR_CACHE_DIR", "CUDA_CACHE_PATH", "NEO_CACHE_DIR", "POCL_CACHE_DIR"})
    EXPECT_EQ(caches.environment().at(variable), caches.environment().at("XDG_CACHE_HOME"));
}

TEST(Workers, OfAnIntegratedGpuTakeItsMemoryFromTheHost) {
  DeviceRecord integrated = kLargeCard;
  integrated.shares_host_memory = true;
  EXPECT_EQ(defaultJobs(kLargeCard, 6000, {16, 16 * kGiB}), 8);
  EXPECT_EQ(defaultJobs(integrated, 6000, {16, 16 * kGiB}), 2);
}

}  // namespace
}  // namespace clgate
