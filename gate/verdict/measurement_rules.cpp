#include "gate/verdict/measurement_rules.hpp"

#include <fmt/format.h>

#include "core/records/lack.hpp"
#include "core/records/measurements.hpp"
#include "core/records/user_cases.hpp"
#include "gate/verdict/card_rules.hpp"
#include "gate/verdict/timing_noise.hpp"
#include "gate/verdict/user_cases.hpp"

namespace clgate {
namespace {

using measured::median;
using measured::quantile;

// A compiler may spend longer on better code.
constexpr double kLeastBlockingBuildSlowdown = 10;
// Compilers trade one kernel's speed against another's, and an application is more than one kernel.
constexpr double kLeastBlockingKernelSlowdown = 5;
// Up to this slowdown, a driver whose files are unchanged is approved where noise could be the cause.
constexpr double kMostDoubtedSlowdown = 32;
// Where a quarter of the repeats take this many times the threshold, a quick median says little.
constexpr double kSpike = 5;
// The kernel counts a process's memory in steps, so less than this in a window means nothing.
constexpr double kLeastWindowBytes = 128 << 10;
// A card gives out its memory in pages of up to this size.
constexpr double kLeastCardBytes = 2 << 20;

// "launch latency", of speed/launch_latency.
std::string subjectOf(const CaseRecord& record) {
  if (isUserCase(record.id)) return record.id.substr(0, record.id.rfind('/'));
  std::string subject =
      record.id.substr((isCardCase(record.id) ? record.id.rfind('/') : record.id.find('/')) + 1);
  std::ranges::replace_if(
      subject, [](char letter) { return letter == '_' || letter == '/'; }, ' ');
  return subject;
}

std::string changeText(const std::string& unit, double before, double now) {
  if (unit == "byte") return fmt::format("{:.2f} -> {:.2f} GB/s", 1e-9 / before, 1e-9 / now);
  if (unit == "operation") return fmt::format("{:.1f} -> {:.1f} GFLOP/s", 1e-9 / before, 1e-9 / now);
  if (unit == "build") return fmt::format("{:.0f} -> {:.0f} ms", before * 1e3, now * 1e3);
  if (unit == measured::kRun) return fmt::format("{:.2f} -> {:.2f} ms", before * 1e3, now * 1e3);
  return fmt::format("{:.1f} -> {:.1f} us", before * 1e6, now * 1e6);
}

// A changed driver is not approved on what could not be compared.
MeasuredRuling uncompared(const std::string& why, const BaselineSimilarity& similarity,
                          const std::string& figures = "") {
  if (similarity.sameDriver) return {{FindingKind::warning, Verdict::approved, why, nullptr, figures}};
  return {{FindingKind::incomparable, Verdict::none, why, nullptr, figures}};
}

// Why a slowdown that the medians do not show could be there all the same; empty where it could not.
std::string unseenSlowdown(const CaseRecord& now, const CaseRecord& before, double limit) {
  const auto later = timesOf(now);
  if (median(later) >= limit * quietTime(before, now)) {
    if (wasBusy(before)) return "the baseline's machine was busy; record it again on an idle one";
    return hostWasSlower(before, now) ? "the baseline's host was slower, without the driver; record it again"
                                      : "the baseline's repeats differ too much";
  }
  return quantile(later, 0.75) >= kSpike * limit * quantile(timesOf(before), 0.75)
             ? "its repeats differ too much"
             : "";
}

std::optional<MeasuredRuling> ruleOnTimes(const CaseRecord& now, const CaseRecord& before,
                                          const JudgingBasis& basis) {
  using enum FindingKind;
  const Policy& policy = basis.policy;
  const double later = median(timesOf(now));
  const double earlier = median(timesOf(before));
  const double ratio = later / earlier;
  const double leastLimit = unitOf(now) == "build"          ? kLeastBlockingBuildSlowdown
                            : unitOf(now) == measured::kRun ? kLeastBlockingKernelSlowdown
                                                            : 0;
  const double limit = std::max(policy.blockingSlowdown, leastLimit);
  const auto figures = fmt::format("{}: {}, {:.1f} times as long", subjectOf(now),
                                   changeText(unitOf(now), earlier, later), ratio);
  const Noise noise = noiseBetween(now, before, basis.similarity, policy.blockingSlowdown);
  const auto unjudged = [&](const std::string& why, Verdict effect, bool repeats) {
    return MeasuredRuling{{noisy, effect, "speed is not judged: " + why, nullptr, figures, ratio}, repeats};
  };
  const std::string hindrance = hindranceOf(basis, now.id);
  if (ratio >= limit && !hindrance.empty()) return unjudged(hindrance, Verdict::none, true);
  if (later >= limit * noise.factor * earlier + noise.seconds)
    return MeasuredRuling{{slower, Verdict::blocked, subjectOf(now), nullptr, figures, ratio}, true};
  if (ratio >= limit) {
    const bool isDoubted = basis.similarity.sameDriver && ratio < kMostDoubtedSlowdown;
    return unjudged(noise.why, isDoubted ? Verdict::approved : Verdict::none, true);
  }
  if (const auto why = unseenSlowdown(now, before, limit); !why.empty() && basis.similarity.driverChanged())
    return unjudged(why, Verdict::none, true);
  if (const auto why = baselineHindranceOf(basis); !why.empty() && basis.similarity.driverChanged())
    return unjudged(why, Verdict::none, false);
  if (ratio < std::min(policy.shownSlowdown, limit)) return std::nullopt;
  if (!hindrance.empty()) return unjudged(hindrance, Verdict::approved, false);
  if (!noise.why.empty()) return unjudged(noise.why, Verdict::approved, false);
  return MeasuredRuling{{slower, Verdict::approved, figures, nullptr, figures}};
}

std::vector<MeasuredRuling> ruleOnGrowth(const CaseRecord& now, const CaseRecord* before,
                                         const JudgingBasis& basis) {
  const double cycles = median(repeatsOf(&now, measured::kCycles));
  const std::array<std::tuple<const char*, const char*, const char*, double>, 4> holdings{{
      {measured::kMemoryGrowth, "memory", " bytes",
       std::max(kLeastWindowBytes, basis.policy.leakBytes * cycles)},
      {measured::kCardMemoryGrowth, "memory on the card", " bytes",
       std::max(kLeastCardBytes, basis.policy.leakBytes * cycles)},
      {measured::kDescriptorGrowth, "file descriptors", "", 1},
      {measured::kThreadGrowth, "threads", "", 1},
  }};
  std::vector<MeasuredRuling> found;
  for (const auto& [what, noun, unit, least] : holdings) {
    const auto later = repeatsOf(&now, what);
    const auto earlier = repeatsOf(before, what);
    // Steady: in all windows but one.
    const double steady = later.empty() ? 0 : quantile(later, 0.25);
    if (steady < least) continue;
    const auto cause = fmt::format("{} leak {}", subjectOf(now), noun);
    const auto figures = fmt::format("{}: {:.4g}{} a cycle", cause, median(later) / cycles, unit);
    if (earlier.empty() && basis.similarity.driverChanged()) {
      found.push_back(uncompared("the baseline has no figure for a leak: record it with this tier",
                                 basis.similarity, figures));
    } else if (earlier.empty() || steady < least + 2 * std::max(0.0, quantile(earlier, 0.75))) {
      found.push_back({{FindingKind::leaking, Verdict::approved, figures, nullptr, figures}});
    } else {
      const auto both = fmt::format("{}, and {:.4g} in the baseline", figures, median(earlier) / cycles);
      const Verdict doubt = basis.similarity.sameDriver ? Verdict::approved : Verdict::none;
      found.push_back(
          {steady > quantile(earlier, 1)
               ? Ruling{FindingKind::leaking, Verdict::blocked, cause, nullptr, both, median(later) / cycles}
               : Ruling{FindingKind::noisy, doubt,
                        "a leak is not judged: the baseline grew as fast in one window", nullptr, both},
           true});
    }
  }
  return found;
}

// The cases of speed/ withhold an approval where times cannot be compared, so users' cases need not.
std::optional<MeasuredRuling> ruleOnUserSpeed(const CaseRecord& now, const CaseRecord* before,
                                              const JudgingBasis& basis) {
  if (before == nullptr || timesOf(*before).empty() || !basis.similarity.sameKindOfMachine)
    return std::nullopt;
  const std::string inputs = keptUnder(&now, user::inputsKey(now.id));
  if (inputs.empty() || inputs != keptUnder(before, user::inputsKey(now.id))) return std::nullopt;
  // A kernel that is timed for a tenth of a second varies by half from run to run.
  const double earlier = median(timesOf(*before));
  if (median(timesOf(now)) <
      std::max(earlier + measured::kLeastLongRunSeconds, earlier * basis.policy.blockingSlowdown))
    return std::nullopt;
  auto found = ruleOnTimes(now, *before, basis);
  const bool isHindered = !hindranceOf(basis, now.id).empty();
  if (found && found->ruling.effect == Verdict::none && !isHindered) found->ruling.effect = Verdict::approved;
  return found;
}

std::optional<MeasuredRuling> ruleOnSpeed(const CaseRecord& now, const CaseRecord* before,
                                          const JudgingBasis& basis) {
  if (before == nullptr || before->cause == kFreeHostMemory)
    return uncompared("speed is not judged: the baseline has no times; record it with this tier",
                      basis.similarity);
  if (isIntermittent(*before) && timesOf(*before).empty())
    return uncompared("speed is not judged: the baseline has no times, as one try failed; record it again",
                      basis.similarity);
  // What the baseline's driver could not do has not become slower.
  if (timesOf(*before).empty()) return std::nullopt;
  if (!basis.similarity.sameKindOfMachine)
    return uncompared("speed is not judged: the baseline is from another kind of machine", basis.similarity);
  return ruleOnTimes(now, *before, basis);
}

}  // namespace

std::vector<MeasuredRuling> ruleOnMeasurements(const CaseRecord& now, const CaseRecord* before,
                                               const JudgingBasis& basis) {
  if (now.outcome != Outcome::pass) return {};
  std::vector<MeasuredRuling> all;
  if (!repeatsOf(&now, measured::kCycles).empty()) {
    all = ruleOnGrowth(now, before, basis);
  } else if (basis.similarity.hasBaseline && !timesOf(now).empty()) {
    const auto speed =
        isUserCase(now.id) ? ruleOnUserSpeed(now, before, basis) : ruleOnSpeed(now, before, basis);
    if (speed) all.push_back(*speed);
  }
  for (MeasuredRuling& found : all) {
    if (found.ruling.effect == Verdict::approved) continue;
    found.ruling = unlessWaived(found.ruling, now, basis);
    if (found.ruling.waiver != nullptr) found.isWorthRepeating = false;
  }
  return all;
}

}  // namespace clgate
