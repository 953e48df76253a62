#include "gate/verdict/timing_noise.hpp"

#include <cmath>

#include "core/records/measurements.hpp"

namespace clgate {
namespace {

constexpr double kLeastFreeShare = 0.8;
constexpr double kMostHostSlowdown = 1.4;
// Between dies a handoff takes about three times as long as within one, and explains that much of a launch.
constexpr double kDistantHandoff = 2;
constexpr double kDistantLaunch = 3;
// Other work takes caches and memory bandwidth as well as its share of the cores.
constexpr double kCrowding = 2;
// A thread that a launch wakes may wait out another's time slice.
constexpr double kTimeSliceSeconds = 0.002;
// Under load no core sleeps and a driver's threads share one, so launches can be quicker than when idle.
constexpr double kBusyBaselineLaunch = 4;
constexpr double kBusyBaselineOther = 1.5;
// And they can be slower, even the quickest.
constexpr double kQuietOfQuickestLaunch = 0.6;
// Between hosts that look alike, the path from memory to the card differs.
constexpr double kOtherHostTransfer = 2.5;
constexpr double kJitter = 5;

double coreShareOf(const CaseRecord& record) {
  const auto shares = repeatsOf(&record, measured::kHostShare);
  return shares.empty() ? 1 : std::clamp(measured::quantile(shares, 0), 0.01, 1.0);
}

// The least by which the host's own work slowed, in the job that slowed more.
double hostSlowdown(const CaseRecord& now, const CaseRecord& before) {
  double slowdown = 1;
  for (const char* job : {measured::kHostCompute, measured::kHostCopy}) {
    const auto earlier = repeatsOf(&before, job);
    const auto later = repeatsOf(&now, job);
    if (!earlier.empty() && !later.empty())
      slowdown = std::max(slowdown, measured::quantile(later, 0) / measured::quantile(earlier, 1));
  }
  return slowdown;
}

bool coresMovedApart(const CaseRecord& now, const CaseRecord& before) {
  const auto earlier = repeatsOf(&before, measured::kHostHandoff);
  const auto later = repeatsOf(&now, measured::kHostHandoff);
  return !earlier.empty() && !later.empty() &&
         measured::quantile(later, 1) > kDistantHandoff * measured::quantile(earlier, 0);
}

// Noise only adds time, so a driver that is slower has no quick repeats.
bool hasQuickRepeats(const std::vector<double>& later, const std::vector<double>& earlier,
                     double blockingSlowdown) {
  const double usual = measured::median(earlier);
  const double quick = measured::quantile(later, 0.25);
  return quick < std::min(std::sqrt(measured::median(later) / usual), blockingSlowdown) * usual ||
         quick < measured::quantile(earlier, 0.75);
}

}  // namespace

std::string unitOf(const CaseRecord& record) {
  for (const auto& [what, repeats] : record.measurements) {
    if (what.starts_with(measured::kSecondsPer)) return what.substr(measured::kSecondsPer.size());
  }
  return "";
}

std::vector<double> repeatsOf(const CaseRecord* record, const std::string& what) {
  return record != nullptr && record->measurements.contains(what) ? record->measurements.at(what)
                                                                  : std::vector<double>{};
}

std::vector<double> timesOf(const CaseRecord& record) {
  return repeatsOf(&record, std::string(measured::kSecondsPer) + unitOf(record));
}

bool isLongRun(const CaseRecord& record) {
  return unitOf(record) == measured::kRun &&
         measured::median(timesOf(record)) >= measured::kLeastLongRunSeconds;
}

bool wasBusy(const CaseRecord& record) { return coreShareOf(record) < kLeastFreeShare; }

Noise noiseBetween(const CaseRecord& now, const CaseRecord& before, const BaselineSimilarity& similarity,
                   double blockingSlowdown) {
  const bool isLaunch = unitOf(now) == "launch";
  Noise noise;
  const auto add = [&](double factor, const char* why) {
    noise.factor *= factor;
    if (noise.why.empty()) noise.why = why;
  };
  if (wasBusy(now)) {
    add(kCrowding / coreShareOf(now), "the machine was busy");
    if (isLaunch || unitOf(now) == measured::kRun) noise.seconds = kTimeSliceSeconds / coreShareOf(now);
  }
  // Squared, since a driver may feel a slow host more than our two jobs do.
  if (const double host = hostSlowdown(now, before); hostWasSlower(now, before))
    add(host * host, "the host is slower too, without the driver");
  if (wasBusy(before)) {
    add(isLaunch ? kBusyBaselineLaunch : kBusyBaselineOther, "the baseline's machine was busy");
  } else if (isLaunch && coresMovedApart(now, before)) {
    add(kDistantLaunch, "the host's cores are further apart than in the baseline");
  }
  if (!similarity.sameHost && now.id.starts_with("speed/transfer"))
    add(kOtherHostTransfer, "the baseline is from another host");
  if (hasQuickRepeats(timesOf(now), timesOf(before), blockingSlowdown))
    add(kJitter, "its repeats differ too much");
  return noise;
}

bool hostWasSlower(const CaseRecord& record, const CaseRecord& than) {
  return hostSlowdown(record, than) > kMostHostSlowdown;
}

double quietTime(const CaseRecord& record, const CaseRecord& later) {
  const auto times = timesOf(record);
  if (!wasBusy(record))
    return measured::quantile(times, 0.25) / (hostWasSlower(record, later) ? hostSlowdown(record, later) : 1);
  const double quickest = measured::quantile(times, 0);
  if (unitOf(record) == "launch") return kQuietOfQuickestLaunch * quickest;
  return std::min(quickest, measured::median(times) * coreShareOf(record));
}

}  // namespace clgate
