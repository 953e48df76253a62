#include "gate/supervise/job_count.hpp"

#include <gmock/gmock.h>

#include "core/system/scratch_folder.hpp"
#include "gate/supervise/private_caches.hpp"

namespace clgate {
namespace {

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

TEST(Workers, LeaveRoomForLargeCasesOnlyOnALargeHostAndCard) {
  const DeviceRecord smallCard{.type = "gpu",
                               .capabilities = {.memory = {{"global_memory_bytes", 16 * kGiB}}}};
  EXPECT_TRUE(hasRoomForLargeCases(kLargeCard, 20, {16, 128 * kGiB}));
  EXPECT_FALSE(hasRoomForLargeCases(kLargeCard, 20, {16, 48 * kGiB}));
  EXPECT_FALSE(hasRoomForLargeCases(smallCard, 8, {16, 128 * kGiB}));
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
  EXPECT_EQ(defaultJobs(integrated, 6000, {16, 16 * kGiB}), 3);
}

}  // namespace
}  // namespace clgate
