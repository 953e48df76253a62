#include "gate/supervise/batch_runner.hpp"

#include <future>

#include "gate/supervise/interrupt.hpp"

namespace clgate {
namespace {

constexpr size_t kMeasurements = 3;
// The device is checked after this many timeouts. They need not come in a row: cases that launch nothing
// still pass on a hung device.
constexpr int kTimeoutsPerCheck = 3;

}  // namespace

void BatchRunner::runInParallel(std::vector<Worker> team, const std::vector<Batch>& batches) {
  BatchQueue queue(batches);
  const auto work = [&](size_t number) {
    try {
      for (std::optional<Batch> batch; !stopRequested() && (batch = queue.nextFor(number));) {
        runBatch(team[number], *batch);
      }
      workers_.retire(team[number]);
    } catch (...) {
      queue.clear();
      throw;
    }
  };
  std::vector<std::future<void>> threads;
  while (threads.size() < team.size())
    threads.push_back(std::async(std::launch::async, work, threads.size()));
  for (auto& thread : threads) thread.get();
}

// Breaks off at each failure that needs retries, since those need the worker to be replaced.
void BatchRunner::runBatch(Worker& worker, Batch batch) {
  while (!batch.empty() && !stopRequested() && !lost_) {
    std::optional<CaseRecord> doubtful;
    bool isCheckDue = false;
    const PlannedCase* last = nullptr;
    worker.run(batch, settings_.caseLimit, [&](CaseRecord record) {
      last = &batch.front();
      batch = batch.subspan(1);
      isCheckDue = record.outcome == Outcome::timeout && ++timeouts_ % kTimeoutsPerCheck == 0;
      ledger_.store(*last, record);
      if (ledger_.needsRetries(record)) doubtful = record;
      if (!doubtful && settings_.failFast && ledger_.blocks(record)) requestStop();
      return !doubtful && !isCheckDue && !lost_;
    });
    if (doubtful && worker.lastRanSpoiled()) {
      // An earlier error case had spoiled the process, so that try is no evidence and is made again.
      workers_.retire(worker);
      doubtful = worker.runOne(*last, settings_.caseLimit);
      if (stopRequested()) return;
      ledger_.store(*last, *doubtful);
      if (!ledger_.needsRetries(*doubtful)) continue;
    }
    if (doubtful) {
      ledger_.settle(*last, *doubtful, [&](Seconds limit) {
        workers_.retire(worker);
        return worker.runOne(*last, limit);
      });
    }
    if (isCheckDue) checkDeviceAnswers(worker);
  }
}

void BatchRunner::measureAgain(const PlannedCase& planned) {
  for (size_t tries = 1; tries < kMeasurements && !stopRequested(); ++tries) {
    if (!ledger_.needsMeasuringAgain(ledger_.recordOf(planned))) return;
    Worker fresh = workers_.make();
    CaseRecord again = fresh.runOne(planned, settings_.caseLimit);
    workers_.retire(fresh);
    if (again.outcome == Outcome::not_run) return;
    ledger_.store(planned, again);
  }
}

// A device on which everything hangs would cost the time limit for each case.
void BatchRunner::checkDeviceAnswers(Worker& worker) {
  if (worker.runOne(settings_.planned(kOneLineKernelCase), settings_.caseLimit).outcome != Outcome::timeout)
    return;
  markLost();
  throw DeviceLost("the device no longer answers");
}

}  // namespace clgate
