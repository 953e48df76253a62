#include "gate/supervise/batch_runner.hpp"

#include <future>
#include <thread>

#include "core/records/lack.hpp"
#include "gate/supervise/batch_queue.hpp"
#include "gate/supervise/interrupt.hpp"

namespace clgate {
namespace {

constexpr size_t kMeasurements = 3;
// The device is checked after this many timeouts. They need not come in a row: cases that launch nothing
// still pass on a hung device.
constexpr int kTimeoutsPerCheck = 3;

}  // namespace

void BatchRunner::runTeam(std::vector<Worker>& team, const std::function<bool(size_t)>& work) {
  std::atomic<bool> hasThrown = false;
  const auto keepWorking = [&](size_t number) {
    try {
      while (!stopRequested() && !hasThrown && work(number)) {
      }
      workers_.retire(team[number]);
    } catch (...) {
      hasThrown = true;
      throw;
    }
  };
  std::vector<std::future<void>> threads;
  while (threads.size() < team.size())
    threads.push_back(std::async(std::launch::async, keepWorking, threads.size()));
  for (auto& thread : threads) thread.get();
}

void BatchRunner::runInParallel(std::vector<Worker> team, const std::vector<Batch>& batches,
                                Seconds interval) {
  BatchQueue queue(batches, ledger_.forecast(), ledger_.earlier());
  std::vector<Demand> lastDemands(team.size());
  const auto begun = std::chrono::steady_clock::now();
  runTeam(team, [&](size_t number) {
    while (std::chrono::steady_clock::now() < begun + interval * number && !stopRequested())
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    const auto batch = queue.nextFor(number);
    if (!batch) return false;
    const Demand demand = batch->front().demand;
    if (std::exchange(lastDemands[number], demand) != demand && demand == Demand::freshProcess)
      workers_.retire(team[number]);
    runBatch(team[number], *batch);
    return true;
  });
}

void BatchRunner::runInTurn(Worker worker, const std::vector<Batch>& batches) {
  for (const Batch batch : batches) runBatch(worker, batch);
  workers_.retire(worker);
}

void BatchRunner::fuzz(std::vector<Worker> team, const Fuzzing& fuzzing, const DeviceRecord* before) {
  SeedQueue queue(fuzzing, before);
  const auto begun = std::chrono::steady_clock::now();
  std::atomic<size_t> checked = 0;
  std::atomic<size_t> failed = 0;
  // However short the time, a verdict rests on at least one seed.
  const auto hasTime = [&] {
    const Seconds taken = std::chrono::steady_clock::now() - begun;
    return taken < fuzzing.time - fuzzing.timeToReduce(failed, team.size()) ||
           (checked == 0 && taken < settings_.caseLimit);
  };
  runTeam(team, [&](size_t number) {
    const auto batch = queue.next();
    if (!batch) return false;
    runBatch(team[number], *batch, [&](const CaseRecord& record) {
      if (record.outcome != Outcome::unsupported && !random::parseRandomId(record.id)->isProgram) ++checked;
      if (ledger_.isNewFailure(record)) ++failed;
      return hasTime();
    });
    return hasTime() && !lost_;
  });
}

// Breaks off at each failure that needs retries, since those need the worker to be replaced.
void BatchRunner::runBatch(Worker& worker, Batch batch,
                           const std::function<bool(const CaseRecord&)>& goesOn) {
  while (!batch.empty() && !stopRequested() && !lost_) {
    std::optional<CaseRecord> doubtful;
    bool isCheckDue = false;
    const PlannedCase* last = nullptr;
    worker.run(batch, settings_.caseLimit, [&](CaseRecord record) {
      last = &batch.front();
      batch = batch.subspan(1);
      if (postpones({last, 1}, record)) return !lost_ && !batch.empty();
      isCheckDue = record.outcome == Outcome::timeout && ++timeouts_ % kTimeoutsPerCheck == 0;
      ledger_.store(*last, record);
      if (ledger_.needsRetries(record)) doubtful = record;
      if (!doubtful && settings_.failFast && ledger_.blocks(record)) requestStop();
      if (goesOn && !goesOn(record)) batch = {};
      return !doubtful && !isCheckDue && !lost_ && !batch.empty();
    });
    if (doubtful && worker.lastRanSpoiled()) {
      // An earlier case had spoiled the process, so that try is no evidence and is made again.
      workers_.retire(worker);
      const std::string firstCause = doubtful->cause;
      doubtful = worker.runOne(*last, settings_.caseLimit);
      if (stopRequested()) return;
      if (!isFailure(doubtful->outcome))
        doubtful->warnings.push_back(
            "a try that does not count, as an earlier case had spoiled its worker: " + firstCause);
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

bool BatchRunner::postpones(Batch one, const CaseRecord& record) {
  const std::scoped_lock lock(mutex_);
  if (!postponed_ || record.outcome != Outcome::unsupported || record.cause != kSoundNeighbours) return false;
  postponed_->push_back(one);
  return true;
}

std::vector<Batch> BatchRunner::takePostponed() {
  std::vector<Batch> cases = std::exchange(postponed_, std::nullopt).value_or(std::vector<Batch>{});
  std::ranges::sort(cases, {}, [](Batch one) { return std::string_view(one.front().id); });
  return cases;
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
