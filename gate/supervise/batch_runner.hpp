// Runs batches of cases on one device's workers, tries failures again, and notices when the device is lost.
#pragma once

#include <atomic>

#include "gate/supervise/device_workers.hpp"
#include "gate/supervise/schedule.hpp"

namespace clgate {

// The calls that run cases throw DeviceLost.
class BatchRunner {
 public:
  BatchRunner(const RunSettings& settings, CaseLedger& ledger, DeviceWorkers& workers)
      : settings_(settings), ledger_(ledger), workers_(workers) {}

  // `goesOn` is asked after each case, and may leave the rest without a record.
  void runBatch(Worker& worker, Batch batch, const std::function<bool(const CaseRecord&)>& goesOn = {});
  // Gives each worker a thread that takes batches until none is left, and then retires it. They start
  // `interval` apart.
  void runInParallel(std::vector<Worker> team, const std::vector<Batch>& batches, Seconds interval);
  // The same, until the fuzzing's time is up.
  void fuzz(std::vector<Worker> team, const Fuzzing& fuzzing, const DeviceRecord* before);
  // With one worker, in their order.
  void runInTurn(Worker worker, const std::vector<Batch>& batches);
  // A slowdown or a leak stands only where a fresh worker finds it again. So does noise that hides one.
  void measureAgain(const PlannedCase& planned);

  // The cases that asked for other devices, and so have no record yet. From now on, such cases get one.
  std::vector<Batch> takePostponed();

  bool isLost() const { return lost_; }
  // Ends every worker's batch.
  void markLost() { lost_ = true; }

 private:
  // `work` gets a worker's number, and gives whether there is more to do.
  void runTeam(std::vector<Worker>& team, const std::function<bool(size_t)>& work);
  bool postpones(Batch one, const CaseRecord& record);
  void checkDeviceAnswers(Worker& worker);

  const RunSettings& settings_;
  CaseLedger& ledger_;
  DeviceWorkers& workers_;
  std::mutex mutex_;
  std::optional<std::vector<Batch>> postponed_{std::in_place};
  std::atomic<bool> lost_ = false;
  std::atomic<int> timeouts_ = 0;
};

}  // namespace clgate
