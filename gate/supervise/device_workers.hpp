// Makes the workers of one device, and keeps the worst way in which one of them exited.
#pragma once

#include "gate/supervise/case_ledger.hpp"
#include "gate/supervise/worker.hpp"

namespace clgate {

class DeviceWorkers {
 public:
  // `before`, the device's match in the baseline, may be null.
  DeviceWorkers(LiveRun& live, DeviceRecord& device, const DeviceRecord* before, const RunSettings& settings,
                const PrivateCaches& caches, const CaseLedger& ledger);

  // A worker with the run's private compiler caches.
  Worker make() const { return Worker(setupWith(caches_.environment())); }
  // A worker that meets the machine as applications do, with the user's own caches.
  Worker makeWithUsersCaches() const { return Worker(setupWith({})); }

  // Later workers may also use the devices with these keys, of which they prefer the first. Earlier ones use
  // none.
  void allowNeighbours(std::vector<std::string> keys) { neighbours_ = std::move(keys); }

  // Lets the worker's process exit, and notes how it did. The worker starts another for its next case.
  void retire(Worker& worker);
  // The first exit that failed, with the signatures of all the others. Empty where none was seen.
  const std::optional<CaseRecord>& worstExit() const { return worstExit_; }

 private:
  WorkerSetup setupWith(const Environment& environment) const;

  LiveRun& live_;
  DeviceRecord& device_;
  const DeviceRecord* before_;
  const RunSettings& settings_;
  const PrivateCaches& caches_;
  const CaseLedger& ledger_;
  const std::string label_;
  std::vector<std::string> neighbours_;
  // Guarded by live_.mutex while workers run in parallel.
  std::optional<CaseRecord> worstExit_;
};

}  // namespace clgate
