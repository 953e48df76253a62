#include "gate/supervise/device_run.hpp"

#include <fmt/format.h>

#include <atomic>
#include <future>
#include <list>

#include "gate/report/log.hpp"
#include "gate/report/reports.hpp"
#include "gate/supervise/interrupt.hpp"
#include "gate/supervise/private_caches.hpp"
#include "gate/supervise/schedule.hpp"
#include "gate/supervise/tries.hpp"
#include "gate/supervise/worker.hpp"
#include "gate/verdict/case_rules.hpp"
#include "gate/verdict/device_match.hpp"
#include "gate/verdict/measurement_rules.hpp"

namespace clgate {
namespace {

constexpr size_t kTries = 3;
// For a failure that is known to come and go, which blocks if no try passes.
constexpr size_t kPatientTries = 8;
// They need not come in a row: cases that launch nothing still pass on a hung device.
constexpr int kTimeoutsPerProbe = 3;
// It builds nothing, so no core stands idle while a second worker shows that it can use the device.
constexpr std::string_view kQueueCase = "health/queue/alone";

class DeviceRun {
 public:
  DeviceRun(LiveRun& live, DeviceRecord& device, const DeviceRecord* before, bool sameKindOfMachine,
            const RunSettings& settings)
      : live_(live),
        device_(device),
        before_(before),
        earlier_(before),
        sameKindOfMachine_(sameKindOfMachine),
        settings_(settings),
        schedule_(scheduleOf(settings.plan, before)) {}

  bool isLost() const { return lost_; }
  // A card in exclusive mode gives a context to one process at a time.
  bool isShared() const { return shared_; }

  // Health cases meet the machine as applications do, with its own caches.
  void runHealth() {
    logLine(fmt::format("device {}: {}, {} {}", device_.key, device_.name, device_.platform,
                        device_.driver_version));
    unlessLost([&] {
      Worker holder(setupWith({}));
      workers_.emplace_back(setupWith(caches_.environment()));
      for (const Batch& batch : schedule_.health) {
        runBatch(holder, batch);
        // Not before the holder is up, as some drivers set the machine up in the first process that loads
        // them.
        if (&batch == &schedule_.health.front() && !schedule_.shared.empty()) workers_.front().spawnAhead();
      }
      if (jobs(1) > 1 || live_.run.devices.size() > 1) shared_ = sharesDevice(holder, workers_.front());
      retire(holder);
    });
  }

  void runShared(size_t devicesAtOnce) {
    unlessLost([&] {
      while (shared_ && workers_.size() < std::min<size_t>(jobs(devicesAtOnce), schedule_.shared.size()))
        workers_.emplace_back(setupWith(caches_.environment()));
      runInParallel(schedule_.shared);
    });
  }

  void runExclusive() {
    unlessLost([&] {
      workers_.emplace_back(setupWith(caches_.environment()));
      runInParallel(schedule_.exclusive);
      for (const Batch batch : schedule_.exclusive) {
        for (const PlannedCase& planned : batch) measureAgain(planned);
      }
      settleExit();
    });
  }

 private:
  void unlessLost(const std::function<void()>& step) {
    if (lost_ || stopRequested()) return;
    try {
      step();
    } catch (const DeviceLost& loss) {
      workers_.clear();
      noteLoss(loss.what());
    }
  }

  WorkerSetup setupWith(const Environment& environment) {
    WorkerSetup setup{.deviceKey = device_.key, .environment = environment};
    setup.environment.insert(settings_.environment.begin(), settings_.environment.end());
    if (before_ != nullptr) {
      setup.kept.emplace();
      for (const CaseRecord& record : before_->cases)
        setup.kept->insert(record.kept.begin(), record.kept.end());
    }
    setup.onBegin = [this](const std::string& id) {
      const std::scoped_lock lock(live_.mutex);
      live_.currentDevice = label_;
      live_.currentCase = id;
    };
    setup.onOffers = [this](const Offers& offers) {
      const std::scoped_lock lock(live_.mutex);
      for (const auto& [kind, names] : offers) device_.capabilities.offers[kind] = names;
    };
    return setup;
  }

  unsigned jobs(size_t devicesAtOnce) const {
    return settings_.jobs > 0 ? settings_.jobs : defaultJobs(device_, settings_.plan.size(), devicesAtOnce);
  }

  bool sharesDevice(Worker& holder, Worker& second) {
    const PlannedCase& usesDevice = *std::ranges::find(settings_.plan, kQueueCase, &PlannedCase::id);
    holder.runOne(usesDevice, settings_.caseLimit);
    if (second.runOne(usesDevice, settings_.caseLimit).outcome == Outcome::pass) return true;
    logLine("a second worker cannot use the device, so one runs all cases");
    retire(second);
    return false;
  }

  // Uses up workers_.
  void runInParallel(const std::vector<Batch>& batches) {
    std::vector<Worker> workers = std::exchange(workers_, {});
    BatchQueue queue(batches);
    const auto work = [&](size_t number) {
      try {
        for (std::optional<Batch> batch; !stopRequested() && (batch = queue.nextFor(number));) {
          runBatch(workers[number], *batch);
        }
        retire(workers[number]);
      } catch (...) {
        queue.clear();
        throw;
      }
    };
    std::vector<std::future<void>> threads;
    while (threads.size() < workers.size())
      threads.push_back(std::async(std::launch::async, work, threads.size()));
    for (auto& thread : threads) thread.get();
  }

  // Breaks off at each failure that needs retries, since those need the worker to be replaced.
  void runBatch(Worker& worker, Batch batch) {
    while (!batch.empty() && !stopRequested() && !lost_) {
      std::optional<CaseRecord> doubtful;
      bool probes = false;
      const PlannedCase* last = nullptr;
      worker.run(batch, settings_.caseLimit, [&](CaseRecord record) {
        last = &batch.front();
        batch = batch.subspan(1);
        probes = record.outcome == Outcome::timeout && ++timeouts_ % kTimeoutsPerProbe == 0;
        store(*last, record);
        if (needsRetries(record)) doubtful = record;
        if (!doubtful && settings_.failFast && blocks(record)) requestStop();
        return !doubtful && !probes && !lost_;
      });
      if (doubtful && worker.lastRanSpoiled()) {
        // That try is no evidence, so it is made again.
        retire(worker);
        doubtful = worker.runOne(*last, settings_.caseLimit);
        if (stopRequested()) return;
        store(*last, *doubtful);
        if (!needsRetries(*doubtful)) continue;
      }
      if (doubtful) {
        settle(*last, *doubtful, [&](Seconds limit) {
          retire(worker);
          return worker.runOne(*last, limit);
        });
      }
      if (probes) probe(worker);
    }
  }

  void settle(const PlannedCase& planned, const CaseRecord& first,
              const std::function<CaseRecord(Seconds)>& tryInFreshWorker) {
    const bool patient = isExpectedToBeIntermittent(first, earlier_.find(first.id));
    // A second such timeout is the driver's doing. So is one at exit, whose retry does not repeat the work.
    const bool mayBeStall =
        first.outcome == Outcome::timeout && first.id != kProcessExitCase && !stallSeen_.exchange(true);
    std::vector<CaseRecord> tries{first};
    CaseRecord merged = first;
    while (tries.size() < (patient ? kPatientTries : kTries)) {
      tries.push_back(tryInFreshWorker(2 * settings_.caseLimit));
      if (stopRequested()) return;
      merged = mergeTries(tries, mayBeStall);
      store(planned, merged);
      const bool hungTwice = std::ranges::count(merged.tries, Outcome::timeout) > 1;
      if (!blocks(merged) || hungTwice) break;
    }
    if (!blocks(merged)) return;
    const std::scoped_lock lock(live_.mutex);
    budget_.noteConfirmed(merged);
    if (settings_.failFast) requestStop();
  }

  // A slowdown or a leak stands only where a fresh worker finds it again. So does noise that hides one.
  void measureAgain(const PlannedCase& planned) {
    CaseRecord record = device_.cases.at(&planned - settings_.plan.data());
    for (size_t tries = 1; tries < kTries && !stopRequested(); ++tries) {
      const auto found =
          ruleOnMeasurements(record, earlier_.find(record.id), sameKindOfMachine_, device_, settings_.policy);
      if (!found || (found->ruling.effect != Verdict::blocked && !found->isHiddenBlock)) return;
      Worker fresh(setupWith(caches_.environment()));
      CaseRecord again = fresh.runOne(planned, settings_.caseLimit);
      retire(fresh);
      if (again.outcome == Outcome::not_run) return;
      record = std::move(again);
      store(planned, record);
    }
  }

  // A device on which everything hangs would cost the time limit for each case.
  void probe(Worker& worker) {
    if (worker.runOne(probeCase(), settings_.caseLimit).outcome != Outcome::timeout) return;
    // Ends the other workers' batches too.
    lost_ = true;
    throw DeviceLost("the device no longer answers");
  }

  const PlannedCase& probeCase() const {
    return *std::ranges::find(settings_.plan, kProbeCase, &PlannedCase::id);
  }

  void retire(Worker& worker) {
    auto exit = worker.finish(settings_.caseLimit);
    const std::scoped_lock lock(live_.mutex);
    if (!exit) return;
    if (!worstExit_ || worstExit_->outcome == Outcome::pass) worstExit_ = exit;
    for (const std::string& signature : exit->signatures) {
      if (std::ranges::count(worstExit_->signatures, signature) == 0)
        worstExit_->signatures.push_back(signature);
    }
  }

  void settleExit() {
    const auto exitOfFreshWorker = [&](Seconds limit) {
      Worker worker(setupWith({}));
      for (const PlannedCase* planned : {&probeCase(), &settings_.plan.front()}) {
        worker.runOne(*planned, limit);
        if (auto exit = worker.finish(limit)) return *exit;
      }
      return CaseRecord{.id = settings_.plan.back().id, .message = "no worker lived to exit"};
    };
    if (stopRequested()) return;
    CaseRecord exit = worstExit_ ? *worstExit_ : exitOfFreshWorker(settings_.caseLimit);
    store(settings_.plan.back(), exit);
    if (needsRetries(exit)) settle(settings_.plan.back(), exit, exitOfFreshWorker);
  }

  std::optional<Ruling> rule(const CaseRecord& record) const {
    return ruleOnCase(record, earlier_.find(record.id), device_, settings_.policy);
  }

  bool blocks(const CaseRecord& record) const {
    const auto ruling = rule(record);
    return ruling && ruling->effect == Verdict::blocked;
  }

  bool needsRetries(const CaseRecord& record) {
    if (!isFailure(record.outcome) || rule(record)->effect == Verdict::approved) return false;
    const FindingKind kind = rule(record)->kind;
    if (kind == FindingKind::known || kind == FindingKind::unchanged) return false;
    const std::scoped_lock lock(live_.mutex);
    return budget_.allows(record.cause) || isExpectedToBeIntermittent(record, earlier_.find(record.id));
  }

  // Marks the record with its known issue, and puts it into the run.
  void store(const PlannedCase& planned, CaseRecord& record) {
    record.known_issue = matchKnownIssue(settings_.knownIssues, device_, record);
    logLine(fmt::format("{} {} {:.3f} s {}{}{}", name(record.outcome), record.id, record.seconds,
                        record.message, record.log.empty() ? "" : "\n", record.log));
    const std::scoped_lock lock(live_.mutex);
    const CaseRecord replaced = std::exchange(device_.cases.at(&planned - settings_.plan.data()), record);
    live_.casesDone += replaced.outcome == Outcome::not_run ? 1 : 0;
    ++live_.revision;
  }

  void noteLoss(const std::string& why) {
    lost_ = true;
    if (settings_.failFast) requestStop();
    const std::scoped_lock lock(live_.mutex);
    live_.run.listing_problems.push_back(fmt::format("{} was lost: {}", device_.name, why));
    for (CaseRecord& record : device_.cases) {
      if (record.outcome == Outcome::not_run) record.message = "the device was lost";
    }
  }

  LiveRun& live_;
  DeviceRecord& device_;
  const DeviceRecord* before_;
  const CaseIndex earlier_;
  const bool sameKindOfMachine_;
  const RunSettings& settings_;
  const Schedule schedule_;
  const std::string label_ = deviceLabel(live_.run, device_);
  const PrivateCaches caches_;
  std::vector<Worker> workers_;
  bool shared_ = false;
  std::atomic<bool> lost_ = false;
  RetryBudget budget_;
  std::optional<CaseRecord> worstExit_;
  std::atomic<int> timeouts_ = 0;
  std::atomic<bool> stallSeen_ = false;
};

}  // namespace

bool runDevices(LiveRun& live, const RunRecord* baseline, const RunSettings& settings) {
  const DeviceMatch match = baseline == nullptr ? DeviceMatch{} : matchDevices(*baseline, live.run);
  const bool sameKind = baseline != nullptr && isSameKindOfMachine(baseline->host, live.run.host);
  std::list<DeviceRun> runs;
  for (DeviceRecord& device : live.run.devices)
    runs.emplace_back(live, device, match.find(device), sameKind, settings).runHealth();

  // Some cases use all of a platform's devices, so one card in exclusive mode makes them all take turns.
  const bool atOnce = std::ranges::all_of(runs, &DeviceRun::isShared);
  std::vector<std::future<void>> steps;
  for (DeviceRun& run : runs) {
    steps.push_back(std::async(atOnce ? std::launch::async : std::launch::deferred, &DeviceRun::runShared,
                               &run, atOnce ? runs.size() : 1));
  }
  for (auto& step : steps) step.get();

  for (DeviceRun& run : runs) run.runExclusive();
  return std::ranges::none_of(runs, &DeviceRun::isLost) && !stopRequested();
}

}  // namespace clgate
