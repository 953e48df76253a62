#include "gate/verdict/failure_change.hpp"

#include <fmt/format.h>

namespace clgate {
namespace {

// Growth is either that much more of all the values, or that many times the share and that many more.
struct GrowthLimit {
  double moreOfAll;
  double timesTheShare;
  uint64_t moreValues;
};

constexpr GrowthLimit kSteadyGrowth{0.25, 2, 4};
constexpr GrowthLimit kUnsteadyGrowth{0.5, 8, 16};
constexpr double kErrorGrowth = 16;

bool moreAreWrong(const FailureSize& now, const FailureSize& before, const GrowthLimit& limit) {
  return now.share() - before.share() >= limit.moreOfAll ||
         (now.share() > limit.timesTheShare * before.share() &&
          now.wrong >= before.wrong + limit.moreValues) ||
         (before.checks > 0 &&
          static_cast<double>(now.checks) > limit.timesTheShare * static_cast<double>(before.checks));
}

// In ULP, or for integers in units.
double stepsOf(const ErrorSize& error) { return error.ulp > 0 ? error.ulp : error.absolute; }

bool stepsGrew(const ErrorSize& now, const ErrorSize& before) {
  return stepsOf(now) / kErrorGrowth >= std::max(stepsOf(before), 1.0);
}

// A value that should be 0 is off by countless steps, beside which no other's error shows.
bool distanceGrew(const ErrorSize& now, const ErrorSize& before) {
  return now.relative / kErrorGrowth > before.relative && now.absolute / kErrorGrowth > before.absolute;
}

FailureSize plainlyWrongOf(const FailureSize& size) {
  return {.wrong = size.plainly_wrong, .total = size.total};
}

std::string errorText(const ErrorSize& error) {
  if (error.absolute == ErrorSize::kEndless) return "a NaN or an infinity";
  return fmt::format("{:.3g}{}", stepsOf(error), error.ulp > 0 ? " ulp" : "");
}

// Empty where it has not clearly grown.
std::string growthOf(const FailureSize& now, const FailureSize& before, bool isUnsteady) {
  const GrowthLimit& limit = isUnsteady ? kUnsteadyGrowth : kSteadyGrowth;
  if (moreAreWrong(now, before, limit)) {
    return fmt::format("{} of {} are wrong, and {} of {} in the baseline", now.wrong, now.total, before.wrong,
                       before.total);
  }
  if (!now.error || !before.error) return "";
  if (!isUnsteady && !before.error->isPlainlyWrong()) {
    if (stepsGrew(*now.error, *before.error)) {
      return fmt::format("the largest error is {}, and {} in the baseline", errorText(*now.error),
                         errorText(*before.error));
    }
    if (distanceGrew(*now.error, *before.error)) {
      return fmt::format("the largest absolute error is {:.3g}, and {:.3g} in the baseline",
                         now.error->absolute, before.error->absolute);
    }
  }
  if (!moreAreWrong(plainlyWrongOf(now), plainlyWrongOf(before), limit)) return "";
  return fmt::format("{} of {} are plainly wrong, and {} of {} in the baseline", now.plainly_wrong, now.total,
                     before.plainly_wrong, before.total);
}

bool wasSeenToVary(const CaseRecord& record) { return record.unsteady || isIntermittent(record); }

bool crashesInTheSameCall(const CaseRecord& now, const CaseRecord& before,
                          const BaselineSimilarity& similarity) {
  std::vector<std::string> suspects = before.suspect_calls;
  // Release 0.1.0 stored only the last call, which a driver's own thread may have had no part in.
  if (suspects.empty() && similarity.driverChanged() && !before.last_call.empty() &&
      !onlyWaits(before.last_call)) {
    if (now.last_call == before.last_call) return true;
    suspects = {before.last_call};
  }
  return suspects.empty() || now.suspect_calls.empty() ||
         std::ranges::find_first_of(suspects, now.suspect_calls) != suspects.end();
}

// No check fails that did not fail before.
bool failsTheSameChecks(const CaseRecord& now, const CaseRecord& before,
                        const BaselineSimilarity& similarity) {
  if (now.known_issue.varies && now.known_issue.title == before.known_issue.title) return true;
  if (now.outcome != before.outcome || !crashesInTheSameCall(now, before, similarity)) return false;
  if (now.signatures.empty()) return now.message == before.message;
  return std::ranges::all_of(
      now.signatures, [&](const auto& check) { return std::ranges::count(before.signatures, check) > 0; });
}

}  // namespace

bool varies(const CaseRecord& now, const CaseRecord& before) {
  return wasSeenToVary(now) || wasSeenToVary(before) || now.known_issue.varies ||
         (before.known_issue.varies && !now.known_issue.empty());
}

FailureChange changeOf(const CaseRecord& now, const CaseRecord& before,
                       const BaselineSimilarity& similarity) {
  using enum FailureChange::Kind;
  if (!failsTheSameChecks(now, before, similarity)) return {other};
  // Release 0.1.0 has figures for a case's first few checks alone. Their widest stands in for the others.
  const bool isPartial = std::ranges::count(before.sizes, 0U, &FailureSize::checks) > 0;
  // A new driver does not get the wider limits by varying where the old one did not.
  const bool hasRoom = wasSeenToVary(before) || now.known_issue.varies;
  const bool mayHaveVaried = before.tries.empty() && wasSeenToVary(now);
  FailureChange change;
  for (const FailureSize& size : now.sizes) {
    auto earlier = std::ranges::find(before.sizes, size.signature, &FailureSize::signature);
    const bool isComparable = earlier != before.sizes.end() && (!isPartial || earlier->total == size.total);
    if (!isComparable) {
      if (!isPartial || similarity.sameDriver || !now.known_issue.empty()) continue;
      earlier = std::ranges::max_element(before.sizes, {}, &FailureSize::share);
    }
    const std::string growth = growthOf(size, *earlier, hasRoom);
    if (growth.empty()) continue;
    change = {isComparable ? grown : perhapsGrown, size.signature + ": " + growth};
    if (isComparable && mayHaveVaried && growthOf(size, *earlier, true).empty()) change.kind = perhapsChance;
    if (change.kind == grown) break;
  }
  return change;
}

}  // namespace clgate
