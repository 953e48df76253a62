#include "gate/verdict/measurement_rules.hpp"

#include <fmt/format.h>

#include <cmath>

#include "records/measurements.hpp"

namespace clgate {
namespace {

using measured::median;
using measured::quantile;

constexpr double kLeastFreeShare = 0.8;
constexpr double kMostHostSlowdown = 1.4;
// Between dies a handoff takes about three times as long as within one, and explains that much of a launch.
constexpr double kDistantHandoff = 2;
constexpr double kDistantLaunch = 3;
// The kernel counts a process's memory in steps, so less than this in a window means nothing.
constexpr double kLeastWindowBytes = 128 << 10;

std::vector<double> repeatsOf(const CaseRecord* record, const std::string& what) {
  return record != nullptr && record->measurements.contains(what) ? record->measurements.at(what)
                                                                  : std::vector<double>{};
}

std::string unitOf(const CaseRecord& record) {
  for (const auto& [what, repeats] : record.measurements) {
    if (what.starts_with(measured::kSecondsPer)) return what.substr(measured::kSecondsPer.size());
  }
  return "";
}

// "launch latency", of speed/launch_latency.
std::string subjectOf(const CaseRecord& record) {
  std::string subject = record.id.substr(record.id.find('/') + 1);
  std::ranges::replace_if(
      subject, [](char letter) { return letter == '_' || letter == '/'; }, ' ');
  return subject;
}

std::string changeText(const std::string& unit, double before, double now) {
  if (unit == "byte") return fmt::format("{:.2f} -> {:.2f} GB/s", 1e-9 / before, 1e-9 / now);
  if (unit == "operation") return fmt::format("{:.1f} -> {:.1f} GFLOP/s", 1e-9 / before, 1e-9 / now);
  if (unit == "build") return fmt::format("{:.0f} -> {:.0f} ms", before * 1e3, now * 1e3);
  return fmt::format("{:.1f} -> {:.1f} us", before * 1e6, now * 1e6);
}

bool wasBusy(const CaseRecord& record) {
  return std::ranges::any_of(repeatsOf(&record, measured::kHostShare),
                             [](double share) { return share < kLeastFreeShare; });
}

// The least by which the host's own work slowed, in the job that slowed more.
double hostSlowdown(const CaseRecord& now, const CaseRecord& before) {
  double slowdown = 1;
  for (const char* job : {measured::kHostCompute, measured::kHostCopy}) {
    const auto earlier = repeatsOf(&before, job);
    const auto later = repeatsOf(&now, job);
    if (!earlier.empty() && !later.empty())
      slowdown = std::max(slowdown, quantile(later, 0) / quantile(earlier, 1));
  }
  return slowdown;
}

bool coresMovedApart(const CaseRecord& now, const CaseRecord& before) {
  const auto earlier = repeatsOf(&before, measured::kHostHandoff);
  const auto later = repeatsOf(&now, measured::kHostHandoff);
  return !earlier.empty() && !later.empty() && quantile(later, 1) > kDistantHandoff * quantile(earlier, 0);
}

std::optional<MeasuredRuling> ruleOnTimes(const CaseRecord& now, const CaseRecord& before,
                                          const Policy& policy) {
  const auto later = timesOf(now);
  const auto earlier = timesOf(before);
  const double ratio = median(later) / median(earlier);
  const double worthShowing = std::min(policy.shownSlowdown, policy.blockingSlowdown);
  const auto figures = fmt::format("{}: {}, {:.1f} times as long", subjectOf(now),
                                   changeText(unitOf(now), median(earlier), median(later)), ratio);
  const bool isSlowEnoughToBlock = ratio >= policy.blockingSlowdown && unitOf(now) != "build";
  const auto hidden = [&](const std::string& why) {
    return MeasuredRuling{
        {FindingKind::noisy, Verdict::approved, "speed is not judged: " + why}, figures, isSlowEnoughToBlock};
  };
  if (ratio < worthShowing) {
    if (wasBusy(before)) return hidden("the baseline's machine was busy");
    return std::nullopt;
  }
  if (wasBusy(now)) return hidden("the machine was busy");
  // Squared, since a driver may feel a slow host more than our two jobs do.
  const double host = hostSlowdown(now, before);
  if (host > kMostHostSlowdown && ratio < policy.blockingSlowdown * host * host)
    return hidden("the host is slower too, without the driver");
  if (unitOf(now) == "launch" && coresMovedApart(now, before) &&
      ratio < policy.blockingSlowdown * kDistantLaunch)
    return hidden("the host's cores are further apart than in the baseline");
  // Noise only adds time, so a driver that is slower has no quick repeats.
  if (quantile(later, 0.25) < std::min(std::sqrt(ratio), policy.blockingSlowdown) * quantile(earlier, 0.5) ||
      quantile(later, 0.25) < quantile(earlier, 0.75)) {
    return hidden("its repeats differ too much");
  }
  if (!isSlowEnoughToBlock) {
    return MeasuredRuling{{FindingKind::slower, Verdict::approved, figures}, figures};
  }
  return MeasuredRuling{{FindingKind::slower, Verdict::blocked, subjectOf(now)}, figures};
}

std::optional<MeasuredRuling> ruleOnGrowth(const CaseRecord& now, const CaseRecord* before,
                                           const Policy& policy) {
  const double cycles = median(repeatsOf(&now, measured::kCycles));
  const std::array<std::tuple<const char*, const char*, const char*, double>, 3> holdings{{
      {measured::kMemoryGrowth, "memory", " bytes", std::max(kLeastWindowBytes, policy.leakBytes * cycles)},
      {measured::kDescriptorGrowth, "file descriptors", "", 1},
      {measured::kThreadGrowth, "threads", "", 1},
  }};
  std::optional<MeasuredRuling> shown;
  for (const auto& [what, noun, unit, least] : holdings) {
    const auto later = repeatsOf(&now, what);
    const auto earlier = repeatsOf(before, what);
    // Steady: in all windows but one.
    const double steady = later.empty() ? 0 : quantile(later, 0.25);
    if (steady < least) continue;
    const auto cause = fmt::format("{} leak {}", subjectOf(now), noun);
    const auto figures = fmt::format("{}: {:.4g}{} a cycle", cause, median(later) / cycles, unit);
    if (!earlier.empty() && steady >= least + 2 * std::max(0.0, quantile(earlier, 0.75))) {
      return MeasuredRuling{{FindingKind::leaking, Verdict::blocked, cause},
                            fmt::format("{}, and {:.4g} in the baseline", figures, median(earlier) / cycles)};
    }
    shown = {{FindingKind::leaking, Verdict::approved, figures}, figures};
  }
  return shown;
}

}  // namespace

bool isSameKindOfMachine(const Host& one, const Host& other) {
  return one.cores == other.cores && one.processor == other.processor;
}

std::vector<double> timesOf(const CaseRecord& record) {
  return repeatsOf(&record, std::string(measured::kSecondsPer) + unitOf(record));
}

std::optional<MeasuredRuling> ruleOnMeasurements(const CaseRecord& now, const CaseRecord* before,
                                                 bool sameKindOfMachine, const DeviceRecord& device,
                                                 const Policy& policy) {
  if (now.outcome != Outcome::pass) return std::nullopt;
  std::optional<MeasuredRuling> found;
  if (!repeatsOf(&now, measured::kCycles).empty()) {
    found = ruleOnGrowth(now, before, policy);
  } else if (before != nullptr && !timesOf(now).empty() && !timesOf(*before).empty()) {
    if (!sameKindOfMachine) {
      return {{{FindingKind::warning, Verdict::approved,
                "speed is not judged: the baseline is from another kind of machine"}}};
    }
    found = ruleOnTimes(now, *before, policy);
  }
  if (found && found->ruling.effect == Verdict::blocked)
    found->ruling = unlessWaived(found->ruling, now.id, device, policy);
  return found;
}

}  // namespace clgate
