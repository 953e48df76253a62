#include "gate/supervise/schedule.hpp"

#include "gate/verdict/case_rules.hpp"

namespace clgate {
namespace {

constexpr uint64_t kMostCpuJobs = 16;
// NVIDIA's driver makes contexts one at a time while other calls wait, so 16 workers are slower than 8.
constexpr uint64_t kMostGpuJobs = 8;
// A worker's contexts take up to a gigabyte of a GPU, and its compiler as much of the host.
constexpr uint64_t kDeviceBytesPerJob = uint64_t{4} << 30;
constexpr uint64_t kHostBytesPerJob = uint64_t{2} << 30;
// A worker's start is worth it only for many cases.
constexpr uint64_t kCasesPerJob = 60;
constexpr size_t kWorkersPerErrorWorker = 4;

uint64_t hostBytesPerJob(const DeviceRecord& device) {
  const bool isIntegrated = device.shares_host_memory && device.type != "cpu";
  return kHostBytesPerJob + (isIntegrated ? kDeviceBytesPerJob : 0);
}

// Most of a run goes to building kernels, whose cases end in a build path. A GPU's compiler takes longest
// over math, and most of all in double.
double guessedSeconds(const std::string& id) {
  if (id.starts_with("math/program/")) return id.find("double") == std::string::npos ? 6 : 12;
  if (id.starts_with("sweep/program/")) return 5;
  if (id.find("/program/") != std::string::npos) return 2;
  const std::array paths{"/source", "/link", "/binary", "/il"};
  return std::ranges::any_of(paths, [&](const char* path) { return id.ends_with(path); }) ? 0.1 : 0.01;
}

double expectedSeconds(Batch batch, const CaseIndex& earlier) {
  double seconds = 0;
  for (const PlannedCase& planned : batch) {
    const CaseRecord* was = earlier.find(planned.id);
    seconds += was == nullptr ? guessedSeconds(planned.id) : was->seconds;
  }
  return seconds;
}

}  // namespace

Schedule scheduleOf(Batch plan, const DeviceRecord* before) {
  Schedule schedule;
  while (!plan.empty() && !isProcessCase(plan[0].id)) {
    const PlannedCase& first = plan[0];
    const auto differs = [&](const PlannedCase& it) {
      return it.batch != first.batch || it.tier != first.tier;
    };
    auto& phase = isHealthCase(first.id) ? schedule.health
                  : first.exclusive      ? schedule.exclusive
                                         : schedule.shared;
    plan = plan.subspan(phase.emplace_back(plan.begin(), std::ranges::find_if(plan, differs)).size());
  }
  const CaseIndex earlier(before);
  std::ranges::stable_sort(schedule.shared, {}, [&](Batch batch) {
    return std::pair(batch[0].tier, -expectedSeconds(batch, earlier));
  });
  return schedule;
}

BatchQueue::BatchQueue(const std::vector<Batch>& batches) {
  for (const Batch batch : batches) {
    const bool isValidUse = std::ranges::all_of(batch, &std::string::empty, &PlannedCase::rule);
    (isValidUse ? validUse_ : errors_).push_back(batch);
  }
}

std::optional<Batch> BatchQueue::nextFor(size_t worker) {
  const std::scoped_lock lock(mutex_);
  const bool prefersErrors = worker % kWorkersPerErrorWorker == 1 && !errors_.empty();
  auto& queue = prefersErrors || validUse_.empty() ? errors_ : validUse_;
  if (queue.empty()) return std::nullopt;
  const Batch batch = queue.front();
  queue.pop_front();
  return batch;
}

size_t devicesAtOnce(const std::vector<DeviceRecord>& devices, const HostRoom& room) {
  uint64_t most = std::min<uint64_t>(devices.size(), room.cores);
  for (const DeviceRecord& device : devices) most = std::min(most, room.bytes / hostBytesPerJob(device));
  return std::max<uint64_t>(1, most);
}

unsigned jobsOnEveryCore(const DeviceRecord& device, const HostRoom& share) {
  const auto& memory = device.capabilities.memory;
  const uint64_t bytes = memory.contains("global_memory_bytes") ? memory.at("global_memory_bytes") : 0;
  return std::max<uint64_t>(
      1, std::min({share.cores, share.bytes / hostBytesPerJob(device), bytes / kDeviceBytesPerJob}));
}

unsigned defaultJobs(const DeviceRecord& device, size_t cases, const HostRoom& share) {
  const uint64_t most = device.type == "cpu" ? kMostCpuJobs : kMostGpuJobs;
  return std::max<uint64_t>(1,
                            std::min<uint64_t>({most, jobsOnEveryCore(device, share), cases / kCasesPerJob}));
}

}  // namespace clgate
