#include "gate/supervise/device_run.hpp"

#include <fmt/format.h>

#include <atomic>
#include <future>
#include <list>

#include "gate/fleet/installation.hpp"
#include "gate/report/log.hpp"
#include "gate/report/reports.hpp"
#include "gate/supervise/case_ledger.hpp"
#include "gate/supervise/interrupt.hpp"
#include "gate/supervise/private_caches.hpp"
#include "gate/supervise/schedule.hpp"
#include "gate/supervise/worker.hpp"
#include "gate/verdict/device_match.hpp"

namespace clgate {
namespace {

constexpr size_t kMeasurements = 3;
// They need not come in a row: cases that launch nothing still pass on a hung device.
constexpr int kTimeoutsPerProbe = 3;

// `isHeld`: the first process has a context. A card in exclusive mode may refuse another, but only cleanly.
CaseRecord asSecondProcess(CaseRecord record, bool isHeld) {
  record.id = kSecondProcessCase;
  if (!isHeld) return record;
  if (record.outcome == Outcome::pass) {
    record.shows = {"a second process can use the device"};
  } else if (record.outcome == Outcome::fail && record.sizes.empty()) {
    return {.id = record.id,
            .tier = record.tier,
            .outcome = Outcome::pass,
            .seconds = record.seconds,
            .warnings = {"a second process is refused, so one worker runs all cases: " + record.cause}};
  } else if (isFailure(record.outcome)) {
    record.message += ", while another process had a context";
    record.cause += ", in a second process";
  }
  return record;
}

class DeviceRun {
 public:
  DeviceRun(LiveRun& live, DeviceRecord& device, const RunRecord* baseline, const DeviceRecord* before,
            const RunSettings& settings)
      : live_(live),
        device_(device),
        before_(before),
        settings_(settings),
        schedule_(scheduleOf(settings.plan, before)),
        ledger_(live, device, baseline, before, settings, caches_) {}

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
        if (&batch == &schedule_.health.front()) workers_.front().spawnAhead();
      }
      noteLibraries(holder);
      excuseOwnCaches();
      trySecondProcess(holder, workers_.front());
      retire(holder);
    });
  }

  void runShared(size_t devicesAtOnce) {
    ledger_.reviewKinship();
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
    setup.mayDamageProcess = [this](const std::string& id) { return ledger_.mayDamageProcess(id); };
    return setup;
  }

  unsigned jobs(size_t devicesAtOnce) const {
    return settings_.jobs > 0 ? settings_.jobs : defaultJobs(device_, settings_.plan.size(), devicesAtOnce);
  }

  void noteLibraries(const Worker& worker) {
    const auto parts = fleet::loadedParts(worker.libraries());
    const std::scoped_lock lock(live_.mutex);
    live_.run.installation.insert(parts.begin(), parts.end());
  }

  // A cache that is full, or that forbids code, is one user's trouble and says nothing about the driver.
  void excuseOwnCaches() {
    for (const Batch batch : schedule_.health) {
      for (const PlannedCase& planned : batch) {
        const CaseRecord& own = ledger_.recordOf(planned);
        if (!isFailure(own.outcome) || own.outcome == Outcome::timeout || isIntermittent(own)) continue;
        Worker fresh(setupWith(caches_.environment()));
        if (fresh.runOne(planned, settings_.caseLimit).outcome != Outcome::pass) return;
        const std::string cause = "the driver works with an empty compiler cache, and not with this user's";
        CaseRecord excused{.id = own.id,
                           .tier = own.tier,
                           .message = cause + ": " + own.message,
                           .cause = cause,
                           .log = own.log};
        ledger_.store(planned, excused);
      }
    }
  }

  void trySecondProcess(Worker& holder, Worker& second) {
    if (stopRequested()) return;
    const PlannedCase& usesDevice = plannedAs(kQueueCase);
    const bool isHeld = holder.runOne(usesDevice, settings_.caseLimit).outcome == Outcome::pass;
    const auto attempt = [&](Seconds limit) {
      CaseRecord record = second.runOne(usesDevice, limit);
      shared_ = record.outcome == Outcome::pass;
      if (!shared_) retire(second);
      return asSecondProcess(std::move(record), isHeld);
    };
    CaseRecord record = attempt(settings_.caseLimit);
    if (stopRequested()) return;
    ledger_.store(plannedAs(kSecondProcessCase), record);
    if (!ledger_.needsRetries(record)) return;
    ledger_.settle(plannedAs(kSecondProcessCase), record, [&](Seconds limit) {
      retire(second);
      return attempt(limit);
    });
    shared_ = false;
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
        ledger_.store(*last, record);
        if (ledger_.needsRetries(record)) doubtful = record;
        if (!doubtful && settings_.failFast && ledger_.blocks(record)) requestStop();
        return !doubtful && !probes && !lost_;
      });
      if (doubtful && worker.lastRanSpoiled()) {
        // That try is no evidence, so it is made again.
        retire(worker);
        doubtful = worker.runOne(*last, settings_.caseLimit);
        if (stopRequested()) return;
        ledger_.store(*last, *doubtful);
        if (!ledger_.needsRetries(*doubtful)) continue;
      }
      if (doubtful) {
        ledger_.settle(*last, *doubtful, [&](Seconds limit) {
          retire(worker);
          return worker.runOne(*last, limit);
        });
      }
      if (probes) probe(worker);
    }
  }

  // A slowdown or a leak stands only where a fresh worker finds it again. So does noise that hides one.
  void measureAgain(const PlannedCase& planned) {
    for (size_t tries = 1; tries < kMeasurements && !stopRequested(); ++tries) {
      if (!ledger_.needsMeasuringAgain(ledger_.recordOf(planned))) return;
      Worker fresh(setupWith(caches_.environment()));
      CaseRecord again = fresh.runOne(planned, settings_.caseLimit);
      retire(fresh);
      if (again.outcome == Outcome::not_run) return;
      ledger_.store(planned, again);
    }
  }

  // A device on which everything hangs would cost the time limit for each case.
  void probe(Worker& worker) {
    if (worker.runOne(plannedAs(kProbeCase), settings_.caseLimit).outcome != Outcome::timeout) return;
    // Ends the other workers' batches too.
    lost_ = true;
    throw DeviceLost("the device no longer answers");
  }

  const PlannedCase& plannedAs(std::string_view id) const {
    return *std::ranges::find(settings_.plan, id, &PlannedCase::id);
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
      Worker worker(setupWith(caches_.environment()));
      for (const PlannedCase* planned : {&plannedAs(kProbeCase), &settings_.plan.front()}) {
        worker.runOne(*planned, limit);
        if (auto exit = worker.finish(limit)) return *exit;
      }
      return CaseRecord{.id = settings_.plan.back().id, .message = "no worker lived to exit"};
    };
    if (stopRequested()) return;
    CaseRecord exit = worstExit_ ? *worstExit_ : exitOfFreshWorker(settings_.caseLimit);
    ledger_.store(settings_.plan.back(), exit);
    if (ledger_.needsRetries(exit)) ledger_.settle(settings_.plan.back(), exit, exitOfFreshWorker);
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
  const RunSettings& settings_;
  const Schedule schedule_;
  const std::string label_ = deviceLabel(live_.run, device_);
  const PrivateCaches caches_;
  CaseLedger ledger_;
  std::vector<Worker> workers_;
  bool shared_ = false;
  std::atomic<bool> lost_ = false;
  std::optional<CaseRecord> worstExit_;
  std::atomic<int> timeouts_ = 0;
};

}  // namespace

bool runDevices(LiveRun& live, const RunRecord* baseline, const RunSettings& settings) {
  const DeviceMatch match = baseline == nullptr ? DeviceMatch{} : matchDevices(*baseline, live.run);
  std::list<DeviceRun> runs;
  for (DeviceRecord& device : live.run.devices)
    runs.emplace_back(live, device, baseline, match.find(device), settings).runHealth();

  // Some cases use all of a platform's devices, so one card in exclusive mode makes them all take turns.
  const bool atOnce = std::ranges::all_of(runs, &DeviceRun::isShared);
  std::vector<std::future<void>> steps;
  for (DeviceRun& run : runs) {
    steps.push_back(std::async(atOnce ? std::launch::async : std::launch::deferred, &DeviceRun::runShared,
                               &run, atOnce ? runs.size() : 1));
  }
  for (auto& step : steps) step.get();

  settings.awaitQuiet();
  for (DeviceRun& run : runs) run.runExclusive();
  return std::ranges::none_of(runs, &DeviceRun::isLost) && !stopRequested();
}

}  // namespace clgate
