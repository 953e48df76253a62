#include "gate/history/device_timeline.hpp"

#include "core/records/lack.hpp"
#include "core/records/measurements.hpp"
#include "core/records/user_cases.hpp"
#include "core/system/text.hpp"
#include "gate/report/privacy.hpp"
#include "gate/verdict/capability_changes.hpp"
#include "gate/verdict/causes.hpp"
#include "gate/verdict/failure_change.hpp"
#include "gate/verdict/impact.hpp"
#include "gate/verdict/timing_noise.hpp"

namespace clgate::history {
namespace {

constexpr size_t kMostRunsOfAFlake = 2;

bool isOpen(const Episode& episode) { return !episode.fault.wentAway; }

bool hasSignature(const CaseRecord& record, const std::string& signature) {
  return record.signatures.empty() || std::ranges::count(record.signatures, signature) > 0;
}

}  // namespace

DeviceRecord withoutCases(const DeviceRecord& device) {
  return {device.key,
          device.name,
          device.board,
          device.vendor,
          device.type,
          device.version,
          device.driver_version,
          device.platform,
          device.platform_vendor,
          device.platform_version,
          device.uuid,
          device.pci_address,
          device.shares_host_memory,
          device.capabilities};
}

bool DeviceTimeline::add(size_t run, const fleet::CardOutline& card,
                         const fleet::Installation& installation) {
  const DeviceRecord& device = card.device;
  const bool filesChanged = fleet::holdsADriver(installation_) && fleet::holdsADriver(installation) &&
                            !fleet::holdsTheSameDrivers(installation_, installation);
  const bool hasChanged =
      !now_.driver.empty() && (device.driver_version != device_.driver_version || filesChanged);
  if (hasChanged) ++period_;
  now_ = {run, device.platform + " " + device.driver_version};
  if (fleet::holdsADriver(installation)) installation_ = installation;

  const CaseRecord plainPass{.outcome = Outcome::pass};
  for (const std::string& id : card.passed) noteSuccess(id, plainPass);
  for (const CaseRecord& record : device.cases) {
    if (isFailure(record.outcome)) noteFailure(record);
    if (record.outcome == Outcome::pass ||
        (record.outcome == Outcome::unsupported && !isLackOfHost(record.cause)))
      noteSuccess(record.id, record);
    const auto times = timesOf(record);
    if (times.empty() || (isUserCase(record.id) && !isLongRun(record) && !speed_.contains(record.id)))
      continue;
    speed_.try_emplace(record.id, SpeedSeries{.id = record.id, .unit = unitOf(record)})
        .first->second.points.push_back({run, measured::median(times), wasBusy(record)});
  }
  for (const CaseRecord& record : device.cases)
    signatures_.insert(record.signatures.begin(), record.signatures.end());
  noteCapabilities(device);
  device_ = withoutCases(device);
  return hasChanged;
}

DeviceTimeline::CaseTimeline& DeviceTimeline::enter(const std::string& id) {
  CaseTimeline& timeline = cases_[id];
  timeline.runsInPeriod.resize(period_ + 1);
  ++timeline.runsInPeriod.back();
  return timeline;
}

void DeviceTimeline::noteSuccess(const std::string& id, const CaseRecord& record) {
  CaseTimeline& timeline = enter(id);
  const bool passed = record.outcome == Outcome::pass;
  for (Episode& episode : timeline.episodes) {
    if (!isOpen(episode)) continue;
    episode.fault.wentAway = now_;
    // It soon went, with no change of driver to end it.
    if (passed && episode.failedRuns <= kMostRunsOfAFlake && episode.period == period_)
      episode.fault.isFlaky = true;
  }
  if (!passed && timeline.lastOutcome == Outcome::pass && !record.cause.starts_with(kLackOf))
    noteLoss(timeline, id, causeOf(record), "");
  if (passed) {
    for (Episode& loss : timeline.losses) {
      if (isOpen(loss) && (loss.signature.empty() || std::ranges::count(record.shows, loss.signature) > 0))
        loss.fault.wentAway = now_;
    }
    const auto lost = std::ranges::find_if(
        timeline.shows, [&](const auto& it) { return std::ranges::count(record.shows, it) == 0; });
    // With an unchanged driver, it is the machine that sets how much a case can show.
    if (lost != timeline.shows.end() && timeline.lastPeriod != period_) noteLoss(timeline, id, *lost, *lost);
    timeline.shows = record.shows;
  }
  timeline.failure.reset();
  leave(timeline, record.outcome);
}

void DeviceTimeline::noteLoss(CaseTimeline& timeline, const std::string& id, const std::string& what,
                              const std::string& behaviour) const {
  timeline.losses.push_back({.fault = {.impact = Impact::lost,
                                       .cause = firstLine(std::string(kNoLongerOffered) + what),
                                       .origin = Origin::worked,
                                       .appeared = now_,
                                       .before = timeline.lastRun,
                                       .cases = {fleet::oneLine(id)}},
                             .signature = behaviour});
}

void DeviceTimeline::leave(CaseTimeline& timeline, Outcome outcome) const {
  timeline.lastRun = now_;
  timeline.lastPeriod = period_;
  timeline.lastOutcome = outcome;
}

Episode DeviceTimeline::episodeOf(const CaseRecord& record, const CaseTimeline& timeline) const {
  const CaseRecord* failure = timeline.failure.get();
  const CaseRecord unsupported{.outcome = Outcome::unsupported};
  Origin origin = timeline.lastRun ? Origin::worked : Origin::not_tested;
  if (timeline.lastOutcome == Outcome::unsupported) origin = Origin::not_offered;
  const auto wasFound = [&](const std::string& it) { return signatures_.contains(it); };
  if (failure != nullptr)
    origin = hasImproved(record, *failure, wasFound) ? Origin::failed_worse : Origin::failed_otherwise;
  const auto cameAndWent = [&](const Episode& it) {
    return it.fault.isFlaky && hasSignature(record, it.signature);
  };
  if (std::ranges::any_of(timeline.episodes, cameAndWent)) origin = Origin::flaky;
  CaseRecord shown = record;
  withholdUserText(shown);
  return {.fault = {.impact = impactOf(FindingKind::failed, &record,
                                       origin == Origin::not_offered ? &unsupported : failure),
                    .cause = firstLine(causeOf(shown, failure)),
                    .detail = firstLine(shown.message),
                    .origin = origin,
                    .appeared = now_,
                    .before = timeline.lastRun,
                    .cases = {fleet::oneLine(record.id)}},
          .signature = leadingSignature(record, failure),
          .period = period_};
}

void DeviceTimeline::noteFailure(const CaseRecord& record) {
  CaseTimeline& timeline = enter(record.id);
  const bool driverChanged = timeline.lastPeriod != period_;
  // Under one driver, a failure that takes several forms is one fault.
  bool isNew = timeline.failure == nullptr;
  if (!isNew && (driverChanged || !varies(record, *timeline.failure))) {
    const auto change = changeOf(record, *timeline.failure, {}).kind;
    isNew = change == FailureChange::Kind::other || (driverChanged && change == FailureChange::Kind::grown);
  }
  for (Episode& episode : timeline.episodes) {
    // A crash hides whatever else the case would have found.
    const bool isReplaced =
        isNew && record.outcome == Outcome::fail && !hasSignature(record, episode.signature);
    // The next driver may turn a rare failure into a steady one.
    const bool isOutlived = driverChanged && episode.fault.isFlaky;
    if (isOpen(episode) && (isReplaced || isOutlived)) episode.fault.wentAway = now_;
  }
  if (isNew || std::ranges::none_of(timeline.episodes, isOpen)) {
    const auto earlier = std::ranges::find_if(timeline.episodes, [&](const Episode& it) {
      return !isOpen(it) && it.period == period_ && (it.fault.isFlaky || hasSignature(record, it.signature));
    });
    if (earlier == timeline.episodes.end()) {
      timeline.episodes.push_back(episodeOf(record, timeline));
    } else {
      earlier->fault.wentAway.reset();
      earlier->fault.isFlaky = earlier->fault.isFlaky || timeline.failure == nullptr;
    }
  }
  for (Episode& episode : timeline.episodes) {
    if (!isOpen(episode)) continue;
    episode.lastFailure = now_.run;
    ++episode.failedRuns;
    episode.failedTries += std::max<size_t>(record.tries.size(), 1);
    if (isIntermittent(record) && episode.period == period_) episode.fault.isFlaky = true;
  }
  if (isNew || driverChanged) {
    auto signatures =
        timeline.failure && !driverChanged ? timeline.failure->signatures : std::vector<std::string>{};
    timeline.failure = std::make_unique<CaseRecord>(record);
    std::ranges::move(signatures, std::back_inserter(timeline.failure->signatures));
  }
  leave(timeline, record.outcome);
}

void DeviceTimeline::noteCapabilities(const DeviceRecord& device) {
  if (mayLackCapabilities(device)) return;
  // Memory sizes, and a CPU device's limits, follow the host.
  Capabilities offered{device.capabilities.offers};
  if (device.type != "cpu") offered.limits = device.capabilities.limits;
  if (capabilities_) {
    const auto changes = compareCapabilities(capabilities_->second, offered, 0, {});
    for (const CapabilityChange& gain : changes.gained) {
      for (Episode& loss : losses_) {
        if (isOpen(loss) && loss.signature == gain.name) loss.fault.wentAway = now_;
      }
    }
    for (const CapabilityChange& loss : changes.lost) {
      losses_.push_back({.fault = {.impact = Impact::lost,
                                   .cause = firstLine(loss.kind == "image_formats"
                                                          ? std::string(kNoLongerOffered) + "image formats"
                                                          : causeOfLoss({loss})),
                                   .detail = firstLine(loss.text()),
                                   .origin = Origin::worked,
                                   .appeared = now_,
                                   .before = capabilities_->first},
                         .signature = loss.name});
    }
  }
  capabilities_ = {now_, std::move(offered)};
}

void DeviceTimeline::addTo(History& history, const std::string& label) const {
  const auto addFault = [&](const Episode& episode) {
    history.faults.emplace_back(episode.fault).devices = {label};
  };
  std::ranges::for_each(losses_, addFault);
  for (const auto& [id, timeline] : cases_) {
    std::ranges::for_each(timeline.losses, addFault);
    for (Episode episode : timeline.episodes) {
      // What came and went before is steady only once it has failed again and again.
      if (episode.fault.origin == Origin::flaky && !episode.fault.isFlaky) {
        episode.fault.isFlaky = episode.failedTries <= kMostRunsOfAFlake;
        if (!episode.fault.isFlaky) episode.fault.origin = Origin::failed_otherwise;
      }
      addFault(episode);
      if (!episode.fault.isFlaky) continue;
      history.flaky.push_back({fleet::oneLine(id), label, episode.fault.appeared, episode.lastFailure,
                               episode.failedRuns, timeline.runsInPeriod.at(episode.period)});
    }
  }
  for (const auto& [id, series] : speed_)
    history.speed.push_back({fleet::oneLine(id), label, fleet::oneLine(series.unit), series.points});
}

}  // namespace clgate::history
