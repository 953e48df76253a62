#include "gate/supervise/device_run.hpp"

#include <fmt/format.h>

#include <deque>
#include <future>

#include "core/records/lack.hpp"
#include "core/records/random_cases.hpp"
#include "gate/fleet/installation.hpp"
#include "gate/report/log.hpp"
#include "gate/report/wording.hpp"
#include "gate/supervise/batch_runner.hpp"
#include "gate/supervise/card_watch.hpp"
#include "gate/supervise/interrupt.hpp"
#include "gate/supervise/job_count.hpp"
#include "gate/supervise/neighbours.hpp"
#include "gate/supervise/process_cases.hpp"
#include "gate/verdict/card_identity.hpp"
#include "gate/verdict/device_match.hpp"
#include "gate/verdict/timing_noise.hpp"

namespace clgate {
namespace {

// Contexts that a GPU's driver is asked for at once are all ready only when the last one is.
constexpr Seconds kContextSeconds{0.12};

// The other workers may have held it.
bool lackedMemory(const CaseRecord& record) {
  return record.outcome == Outcome::unsupported && record.cause == kFreeHostMemory;
}

// Takes one device through the three phases of its Schedule, and then the cases that use other devices.
class DeviceRun {
 public:
  DeviceRun(LiveRun& live, DeviceRecord& device, const RunRecord* baseline, const DeviceRecord* before,
            const RunSettings& settings)
      : live_(live),
        device_(device),
        before_(before),
        settings_(settings),
        ledger_(live, device, baseline, before, settings, caches_),
        workers_(live, device, before, settings, caches_, ledger_),
        runner_(settings, ledger_, workers_),
        schedule_(settings.plan, ledger_.forecast()) {}

  bool isLost() const { return runner_.isLost(); }

  Neighbour asNeighbour() const {
    Neighbour known{.key = device_.key, .platform = device_.platform, .isTested = true, .works = !isLost()};
    for (const CaseRecord& record : device_.cases) {
      // Wrong values that only a baseline or a waiver excuses would spoil a neighbour's results all the same.
      const bool computesWrongly = !record.sizes.empty() && record.known_issue.empty() &&
                                   !isIntermittent(record) && !isRandomCase(record.id);
      if (isFailure(record.outcome) && (isHealthCase(record.id) || computesWrongly || ledger_.blocks(record)))
        known.faults.insert(record.id);
    }
    return known;
  }

  // Health cases meet the machine as applications do, with its own caches.
  void runHealth(bool keepsWorker) {
    logLine(fmt::format("device {}: {}, {} {}", device_.key, device_.name, device_.platform,
                        device_.driver_version));
    unlessLost([&] {
      Worker holder = workers_.makeWithUsersCaches();
      team_.push_back(workers_.make());
      for (const Batch& batch : schedule_.health) {
        runner_.runBatch(holder, batch);
        // Not before the holder is up, as some drivers set the machine up in the first process that loads
        // them.
        if (&batch == &schedule_.health.front()) team_.front().spawnAhead();
      }
      noteLibraries(holder);
      excuseOwnCaches();
      shared_ = runSecondProcessCase(holder, team_.front(), settings_, ledger_, workers_);
      workers_.retire(holder);
      if (!keepsWorker) workers_.retire(team_.front());
    });
  }

  // The devices run in so many turns, `atOnce` in each.
  void runShared(size_t atOnce, size_t turns) {
    ledger_.reviewSimilarity();
    unlessLost([&] {
      while (shared_ && team_.size() < jobs(HostRoom().shareOf(atOnce))) team_.push_back(workers_.make());
      if (auto fuzzing = settings_.fuzzing) {
        fuzzing->time /= static_cast<double>(turns);
        return runner_.fuzz(std::exchange(team_, {}), *fuzzing, before_);
      }
      hadCompany_ = team_.size() > 1 || atOnce > 1;
      if (atOnce > 1 || !hasRoomForLargeCases(device_, team_.size(), {})) schedule_.makeLargeCasesExclusive();
      runner_.runInParallel(std::exchange(team_, {}), schedule_.shared,
                            device_.type == "cpu" ? Seconds(0) : kContextSeconds);
    });
  }

  void runExclusive() {
    unlessLost([&] {
      if (!schedule_.exclusive.empty()) readCard("timing");
      // Users' cases are timed beside others. Those whose time can matter are then timed again, alone.
      const std::vector<Batch> longRuns = sharedCasesThat(isLongRun);
      std::vector<Batch> alone = schedule_.exclusive;
      if (hadCompany_) {
        for (const auto& again : {longRuns, sharedCasesThat(lackedMemory)})
          alone.insert(alone.end(), again.begin(), again.end());
      }
      runner_.runInTurn(workers_.make(), alone);
      std::vector<Batch> watched;
      std::ranges::copy_if(schedule_.shared, std::back_inserter(watched),
                           [](Batch it) { return it[0].demand == Demand::freshProcess; });
      for (const auto& measured : {schedule_.exclusive, longRuns, watched}) {
        for (const Batch batch : measured)
          std::ranges::for_each(batch, std::bind_front(&DeviceRun::measureAgain, this));
      }
    });
    readCard("after");
  }

  void runWithNeighbours(const std::vector<std::string>& keys) {
    workers_.allowNeighbours(keys);
    unlessLost([&] {
      const auto postponed = runner_.takePostponed();
      runner_.runInTurn(workers_.make(), postponed);
      for (const Batch one : postponed) nameNeighbour(one.front(), keys);
      runProcessExitCase(settings_, ledger_, workers_);
    });
  }

 private:
  void readCard(const char* moment) { readCardAgain(live_, device_, moment, settings_.caseLimit); }

  // The fault may be that of the first neighbour, if no other case has shown it.
  void nameNeighbour(const PlannedCase& planned, const std::vector<std::string>& keys) {
    const std::scoped_lock lock(live_.mutex);
    CaseRecord& record = *std::ranges::find(device_.cases, planned.id, &CaseRecord::id);
    for (const DeviceRecord* other : listedDevices(live_.run)) {
      if (isFailure(record.outcome) && !keys.empty() && other->key == keys.front())
        record.message += "; the case also uses " + deviceLabel(live_.run, *other);
    }
  }

  void unlessLost(const std::function<void()>& step) {
    if (isLost() || stopRequested()) return;
    try {
      step();
    } catch (const DeviceLost& loss) {
      team_.clear();
      noteLoss(loss.what());
    }
  }

  // What slowed the card may be gone by the end of the run.
  void measureAgain(const PlannedCase& planned) {
    if (!ledger_.needsMeasuringAgain(ledger_.recordOf(planned))) return;
    if (!std::exchange(wasSlowed_, true)) readCard("slowed");
    runner_.measureAgain(planned);
  }

  std::vector<Batch> sharedCasesThat(bool (*holds)(const CaseRecord&)) const {
    std::vector<Batch> found;
    for (const Batch batch : schedule_.shared) {
      for (const PlannedCase& planned : batch) {
        if (holds(ledger_.recordOf(planned))) found.emplace_back(&planned, 1);
      }
    }
    return found;
  }

  size_t jobs(const HostRoom& share) const {
    if (settings_.fuzzing) return settings_.jobs > 0 ? settings_.jobs : jobsOnEveryCore(device_, share);
    return std::min<size_t>(
        schedule_.shared.size(),
        settings_.jobs > 0 ? settings_.jobs : defaultJobs(device_, settings_.plan.size(), share));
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
        Worker fresh = workers_.make();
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

  void noteLoss(const std::string& why) {
    runner_.markLost();
    if (settings_.failFast) requestStop();
    const std::scoped_lock lock(live_.mutex);
    live_.run.listing_problems.push_back(
        fmt::format("{} was lost: {}", deviceLabel(live_.run, device_), why));
    for (CaseRecord& record : device_.cases) {
      if (record.outcome == Outcome::not_run) record.message = kDeviceWasLost;
    }
  }

  LiveRun& live_;
  DeviceRecord& device_;
  const DeviceRecord* before_;
  const RunSettings& settings_;
  const PrivateCaches caches_;
  CaseLedger ledger_;
  DeviceWorkers workers_;
  BatchRunner runner_;
  Schedule schedule_;
  // The workers that wait for the next phase.
  std::vector<Worker> team_;
  // A card in exclusive mode gives a context to one process at a time.
  bool shared_ = false;
  // Other workers ran beside each of the shared cases.
  bool hadCompany_ = false;
  bool wasSlowed_ = false;
};

}  // namespace

bool runDevices(LiveRun& live, const RunRecord* baseline, const RunSettings& settings) {
  const DeviceMatch match = baseline == nullptr ? DeviceMatch{} : matchDevices(*baseline, live.run);
  const size_t atOnce = devicesAtOnce(live.run.devices, {});
  const size_t turns = (live.run.devices.size() + atOnce - 1) / atOnce;
  std::deque<DeviceRun> runs;
  for (DeviceRecord& device : live.run.devices)
    runs.emplace_back(live, device, baseline, match.find(device), settings).runHealth(runs.size() <= atOnce);

  std::atomic<size_t> started = 0;
  const auto takeTurns = [&] {
    for (size_t next = started++; next < runs.size(); next = started++) runs[next].runShared(atOnce, turns);
  };
  std::vector<std::future<void>> threads;
  while (threads.size() < atOnce) threads.push_back(std::async(std::launch::async, takeTurns));
  for (auto& thread : threads) thread.get();

  settings.awaitQuiet();
  std::vector<Neighbour> devices;
  for (DeviceRun& run : runs) {
    run.runExclusive();
    devices.push_back(run.asNeighbour());
  }
  std::ranges::move(untestedNeighbours(live.run, settings), std::back_inserter(devices));
  for (size_t own = 0; own < runs.size(); ++own) runs[own].runWithNeighbours(soundNeighbours(devices, own));
  return std::ranges::none_of(runs, &DeviceRun::isLost) && !stopRequested();
}

}  // namespace clgate
