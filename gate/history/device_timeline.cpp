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

bool isOpen(const Episode& episode) { return !episode.fault.wentAway; }

bool hasSignature(const CaseRecord& record, const std::string& signature) {
  return record.signatures.empty() || std::ranges::count(record.signatures, signature) > 0;
}

}  // namespace

DeviceRecord withoutCases(const DeviceRecord& device) {
  return {device.key,
          device.name,
          device.vendor,
          device.type,
          device.version,
          device.driver_version,
          device.platform,
          device.platform_vendor,
          device.platform_version,
          device.uuid,
          device.pci_address,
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

  for (const std::string& id : card.passed) noteSuccess(id, Outcome::pass);
  for (const CaseRecord& record : device.cases) {
    if (isFailure(record.outcome)) noteFailure(record);
    if (record.outcome == Outcome::pass ||
        (record.outcome == Outcome::unsupported && !isLackOfHost(record.cause)))
      noteSuccess(record.id, record.outcome);
    const auto times = timesOf(record);
    if (times.empty() || (isUserCase(record.id) && !isLongRun(record) && !speed_.contains(record.id)))
      continue;
    speed_.try_emplace(record.id, SpeedSeries{.id = record.id, .unit = unitOf(record)})
        .first->second.points.push_back({run, measured::median(times), wasBusy(record)});
  }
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

void DeviceTimeline::noteSuccess(const std::string& id, Outcome outcome) {
  CaseTimeline& timeline = enter(id);
  for (Episode& episode : timeline.episodes) {
    if (!isOpen(episode)) continue;
    episode.fault.wentAway = now_;
    // It came and went in one run, with no change of driver to end it.
    if (episode.failedRuns == 1 && episode.period == period_ && outcome == Outcome::pass)
      episode.fault.isFlaky = true;
  }
  timeline.failure.reset();
  timeline.lastRun = now_;
  timeline.lastPeriod = period_;
  timeline.lastOutcome = outcome;
}

Episode DeviceTimeline::episodeOf(const CaseRecord& record, const CaseTimeline& timeline) const {
  const CaseRecord* failure = timeline.failure.get();
  const CaseRecord unsupported{.outcome = Outcome::unsupported};
  Origin origin = timeline.lastRun ? Origin::worked : Origin::not_tested;
  if (timeline.lastOutcome == Outcome::unsupported) origin = Origin::not_offered;
  if (failure != nullptr)
    origin = hasImproved(record, *failure) ? Origin::failed_worse : Origin::failed_otherwise;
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
    if (isIntermittent(record) && episode.period == period_) episode.fault.isFlaky = true;
  }
  if (isNew || driverChanged) {
    auto signatures =
        timeline.failure && !driverChanged ? timeline.failure->signatures : std::vector<std::string>{};
    timeline.failure = std::make_unique<CaseRecord>(record);
    std::ranges::move(signatures, std::back_inserter(timeline.failure->signatures));
  }
  timeline.lastRun = now_;
  timeline.lastPeriod = period_;
  timeline.lastOutcome = record.outcome;
}

void DeviceTimeline::noteCapabilities(const DeviceRecord& device) {
  const auto isUnwell = [](const CaseRecord& it) {
    return isHealthCase(it.id) && it.outcome != Outcome::pass;
  };
  if (std::ranges::any_of(device.cases, isUnwell)) return;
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
    for (const Episode& episode : timeline.episodes) {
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
