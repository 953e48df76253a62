#include "gate/history/history.hpp"

#include <fmt/format.h>

#include <deque>

#include "core/records/measurements.hpp"
#include "gate/fleet/age.hpp"
#include "gate/fleet/inputs.hpp"
#include "gate/fleet/run_stream.hpp"
#include "gate/history/device_timeline.hpp"
#include "gate/report/wording.hpp"
#include "gate/store/output_folder.hpp"
#include "gate/store/run_file.hpp"
#include "gate/verdict/capability_changes.hpp"
#include "gate/verdict/causes.hpp"
#include "gate/verdict/device_match.hpp"

namespace clgate::history {
namespace {

constexpr size_t kRunsAtEachEnd = 7;

std::vector<std::string> filesWithEarlierOnes(std::vector<std::string> places) {
  for (const std::string& file : fleet::findRunFiles(places)) {
    const fs::path earlier = fs::path(file).parent_path() / kEarlierFolder;
    std::error_code absent;
    if (fs::path(file).filename() == kRunFile && fs::is_directory(earlier, absent) &&
        !fs::is_empty(earlier, absent))
      places.push_back(earlier);
  }
  return fleet::findRunFiles(places);
}

// A file that cannot be read goes first, and is named when it is read in full.
std::vector<std::string> inOrderOfTime(const std::vector<std::string>& files) {
  std::set<std::tuple<std::string, bool, std::string>> dated;
  for (const std::string& file : files) {
    std::string started;
    try {
      started = fleet::startOfRun(runFileOf(file));
    } catch (const std::exception&) {
      started.clear();
    }
    // Of a run that was judged twice, the folder holds the later verdict.
    dated.emplace(started, fs::path(file).parent_path().parent_path().filename() == kEarlierFolder, file);
  }
  std::vector<std::string> ordered;
  ordered.reserve(dated.size());
  for (const auto& entry : dated) ordered.push_back(std::get<2>(entry));
  return ordered;
}

// What only a run's findings tell, and no case's result.
std::optional<Impact> impactOfStored(const fleet::FindingOutline& finding) {
  if (finding.kind == "leaking" || (finding.kind == "slower" && finding.effect == Verdict::blocked))
    return Impact::slower;
  if (finding.kind == "drifted" && finding.effect == Verdict::blocked) return Impact::wrong_result;
  const bool isOfMachine = finding.effect == Verdict::blocked && finding.cases == 0 && finding.kind != "lost";
  return isOfMachine ? std::optional(finding.impact.value_or(Impact::broken)) : std::nullopt;
}

// Episodes with one cause and one beginning are one fault.
std::vector<Fault> joinedFaults(std::vector<Fault> episodes) {
  std::ranges::sort(episodes, {}, [](const Fault& it) { return std::tie(it.origin, it.cases, it.cause); });
  std::map<std::tuple<size_t, std::string, std::string, bool, bool, bool>, Fault> byCause;
  for (const Fault& episode : episodes) {
    const auto [entry, isNew] = byCause.try_emplace(
        {episode.appeared.run, episode.appeared.driver,
         episode.impact == Impact::lost ? featureKey(episode.cause) : causeKey(episode.cause),
         episode.impact == Impact::invalid_use, episode.isFlaky, episode.wasBrought()},
        episode);
    if (isNew) continue;
    Fault& fault = entry->second;
    fault.impact = std::min(fault.impact, episode.impact);
    fault.cause = joinedCauses(fault.cause, episode.cause);
    fault.devices.insert(episode.devices.begin(), episode.devices.end());
    if (!episode.cases.empty() && std::ranges::count(fault.cases, episode.cases.front()) == 0)
      fault.cases.push_back(episode.cases.front());
    if (fault.wentAway && (!episode.wentAway || episode.wentAway->run > fault.wentAway->run))
      fault.wentAway = episode.wentAway;
  }
  std::vector<Fault> faults;
  faults.reserve(byCause.size());
  for (auto& [key, fault] : byCause) faults.push_back(std::move(fault));
  std::ranges::stable_sort(faults, {}, [](const Fault& it) {
    return std::tuple(it.impact, it.appeared.run, -std::ssize(it.cases));
  });
  return faults;
}

class HistoryBuilder {
 public:
  void add(const std::string& path, const fleet::Outline& run) {
    if (!fleet::parseUtc(run.started)) return addUnreadable(path, path + " does not say when it started");
    if (isCopy(run)) return;
    RunEntry& entry = history_.runs.emplace_back(
        RunEntry{fleet::oneLine(path), run.started, run.host, run.verdict, run.selection});
    const auto timelines = timelinesOf(run);
    for (size_t i = 0; i < run.cards.size(); ++i) {
      const DeviceRecord& device = run.cards[i].device;
      const bool hasChanged = timelines[i]->add(history_.runs.size() - 1, run.cards[i], run.installation);
      entry.drivers.push_back({device.name, device.platform, device.driver_version, hasChanged});
    }
    if (run.finished) addStoredFindings(run);
  }

  void addUnreadable(const std::string&, const std::string& why) {
    history_.unreadable.push_back(fleet::oneLine(why));
  }

  History conclude() && {
    const RunRecord all = lastSeen();
    for (size_t i = 0; i < timelines_.size(); ++i)
      timelines_[i].addTo(history_, deviceLabel(all, all.devices[i]));
    history_.faults = joinedFaults(std::move(history_.faults));
    std::ranges::sort(history_.flaky, {}, [](const FlakyCase& it) {
      return std::tuple(SIZE_MAX - it.lastFailure, SIZE_MAX - it.failedRuns, it.id, it.device);
    });
    std::ranges::stable_sort(history_.speed, std::greater(), &SpeedSeries::drift);
    return std::move(history_);
  }

 private:
  // As `accept` and `compare --out` make them.
  bool isCopy(const fleet::Outline& run) {
    std::string identity = fmt::format("{} {} {}", run.started, run.seconds, run.host);
    for (const fleet::CardOutline& card : run.cards)
      identity +=
          fmt::format("\n{} {} {}", card.device.driver_version, card.passed.size(), card.device.cases.size());
    return !identities_.insert(identity).second;
  }

  RunRecord lastSeen() const {
    RunRecord all;
    for (const DeviceTimeline& timeline : timelines_) all.devices.push_back(timeline.device());
    return all;
  }

  // For each of the run's cards.
  std::vector<DeviceTimeline*> timelinesOf(const fleet::Outline& run) {
    const RunRecord known = lastSeen();
    RunRecord now;
    for (const fleet::CardOutline& card : run.cards) now.devices.push_back(withoutCases(card.device));
    const DeviceMatch match = matchDevices(known, now);
    std::vector<DeviceTimeline*> found;
    for (const DeviceRecord& device : now.devices) {
      const DeviceRecord* was = match.find(device);
      DeviceTimeline* timeline = was == nullptr ? nullptr : &timelines_.at(was - known.devices.data());
      if (timeline == nullptr || std::ranges::count(found, timeline) > 0)
        timeline = &timelines_.emplace_back();
      found.push_back(timeline);
    }
    return found;
  }

  void addStoredFindings(const fleet::Outline& run) {
    const auto& drivers = history_.runs.back().drivers;
    const Moment now{
        history_.runs.size() - 1,
        drivers.empty() ? "no driver" : drivers.front().platform + " " + drivers.front().version};
    std::map<std::string, size_t> open;
    for (const fleet::FindingOutline& finding : run.findings) {
      const auto impact = impactOfStored(finding);
      if (!impact || open.contains(finding.cause)) continue;
      open[finding.cause] =
          openStored_.contains(finding.cause) ? openStored_[finding.cause] : history_.faults.size();
      if (open[finding.cause] < history_.faults.size()) continue;
      const bool wasTried = lastFinished_.contains(run.selection);
      history_.faults.push_back(
          {*impact, finding.cause, finding.detail, wasTried ? Origin::worked : Origin::not_tested, now});
      if (wasTried) history_.faults.back().before = lastFinished_[run.selection];
      if (finding.cases > 0) history_.faults.back().cases = {finding.firstCase};
    }
    for (const auto& [cause, index] : openStored_) {
      Fault& fault = history_.faults[index];
      // A narrower run may have left its case out.
      const bool wasLookedFor =
          fault.cases.empty() || history_.runs[fault.appeared.run].selection == run.selection;
      if (!wasLookedFor) open.emplace(cause, index);
      if (!open.contains(cause)) fault.wentAway = now;
    }
    openStored_ = std::move(open);
    lastFinished_[run.selection] = now;
  }

  History history_;
  std::deque<DeviceTimeline> timelines_;
  std::set<std::string> identities_;
  // By cause, the place among the history's faults.
  std::map<std::string, size_t> openStored_;
  // By selection.
  std::map<std::string, Moment> lastFinished_;
};

}  // namespace

std::vector<double> SpeedSeries::trustedTimes() const {
  const bool hasIdleOnes = std::ranges::count(points, false, &TimePoint::wasBusy) > 1;
  std::vector<double> times;
  for (const TimePoint& point : points) {
    if (!point.wasBusy || !hasIdleOnes) times.push_back(point.seconds);
  }
  return times;
}

double SpeedSeries::drift() const {
  const auto times = trustedTimes();
  const auto count = static_cast<ptrdiff_t>(std::clamp<size_t>(times.size() / 4, 1, kRunsAtEachEnd));
  const double first = measured::median({times.begin(), times.begin() + count});
  return first > 0 ? measured::median({times.end() - count, times.end()}) / first : 1;
}

History readHistory(const std::vector<std::string>& places) {
  HistoryBuilder builder;
  fleet::readOutlines(inOrderOfTime(filesWithEarlierOnes(places)),
                      std::bind_front(&HistoryBuilder::add, &builder),
                      std::bind_front(&HistoryBuilder::addUnreadable, &builder));
  return std::move(builder).conclude();
}

}  // namespace clgate::history
