#include "gate/supervise/job_count.hpp"

#include <algorithm>

namespace clgate {
namespace {

// With more, the longest build and the making of contexts decide how long a run takes.
constexpr uint64_t kMostBusyJobs = 16;
// Some workers mostly wait, as for a clock. On a GPU, more than one for each core only queue up in its
// driver.
constexpr uint64_t kBusyJobsPerWaitingJob = 4;
// A worker's contexts take up to a gigabyte of a GPU, and its compiler as much of the host.
constexpr uint64_t kUsualBytesPerJob = uint64_t{1} << 30;
constexpr uint64_t kDeviceBytesPerJob = 3 * kUsualBytesPerJob;
constexpr uint64_t kHostBytesPerJob = 2 * kUsualBytesPerJob;
// A worker's start is worth it only for many cases.
constexpr uint64_t kCasesPerJob = 60;

uint64_t hostBytesPerJob(const DeviceRecord& device) {
  const bool isIntegrated = device.shares_host_memory && device.type != "cpu";
  return kHostBytesPerJob + (isIntegrated ? kDeviceBytesPerJob : 0);
}

uint64_t globalBytesOf(const DeviceRecord& device) {
  const auto& memory = device.capabilities.memory;
  return memory.contains("global_memory_bytes") ? memory.at("global_memory_bytes") : 0;
}

unsigned jobsThatFit(uint64_t wanted, const DeviceRecord& device, const HostRoom& share) {
  return std::max<uint64_t>(1, std::min({wanted, share.bytes / hostBytesPerJob(device),
                                         globalBytesOf(device) / kDeviceBytesPerJob}));
}

}  // namespace

size_t devicesAtOnce(const std::vector<DeviceRecord>& devices, const HostRoom& room) {
  uint64_t most = std::min<uint64_t>(devices.size(), room.cores);
  for (const DeviceRecord& device : devices) most = std::min(most, room.bytes / hostBytesPerJob(device));
  return std::max<uint64_t>(1, most);
}

unsigned jobsOnEveryCore(const DeviceRecord& device, const HostRoom& share) {
  return jobsThatFit(share.cores, device, share);
}

unsigned defaultJobs(const DeviceRecord& device, size_t cases, const HostRoom& share) {
  const uint64_t busy = std::min(share.cores, kMostBusyJobs);
  const uint64_t waiting =
      device.type == "cpu" ? (busy + kBusyJobsPerWaitingJob / 2) / kBusyJobsPerWaitingJob : 0;
  return jobsThatFit(std::min(busy + waiting, cases / kCasesPerJob), device, share);
}

// Such a case takes up to a quarter of the host's memory and of the device's, and wants as much again free.
bool hasRoomForLargeCases(const DeviceRecord& device, size_t jobs, const HostRoom& room) {
  return jobs * kUsualBytesPerJob <= std::min(room.bytes, globalBytesOf(device)) / 3;
}

}  // namespace clgate
