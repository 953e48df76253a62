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
// Such a value has nothing to do with the right one, and may be whatever the memory held.
constexpr double kPlainlyWrong = 0.9;

bool moreAreWrong(const FailureSize& now, const FailureSize& before, const GrowthLimit& limit) {
  return now.share() - before.share() >= limit.moreOfAll ||
         (now.share() > limit.timesTheShare * before.share() &&
          now.wrong >= before.wrong + limit.moreValues) ||
         (before.checks > 0 &&
          static_cast<double>(now.checks) > limit.timesTheShare * static_cast<double>(before.checks));
}

// In ULP, or for integers in units.
double stepsOf(const ErrorSize& error) { return error.ulp > 0 ? error.ulp : error.absolute; }

bool errorGrew(const FailureSize& now, const FailureSize& before) {
  return now.error && before.error && before.error->relative < kPlainlyWrong &&
         stepsOf(*now.error) / kErrorGrowth >= std::max(stepsOf(*before.error), 1.0);
}

std::string errorText(const ErrorSize& error) {
  if (error.absolute == ErrorSize::kEndless) return "a NaN or an infinity";
  return fmt::format("{:.3g}{}", stepsOf(error), error.ulp > 0 ? " ulp" : "");
}

// Empty where it has not clearly grown.
std::string growthOf(const FailureSize& now, const FailureSize& before, bool isUnsteady) {
  if (moreAreWrong(now, before, isUnsteady ? kUnsteadyGrowth : kSteadyGrowth)) {
    return fmt::format("{} of {} are wrong, and {} of {} in the baseline", now.wrong, now.total, before.wrong,
                       before.total);
  }
  if (isUnsteady || !errorGrew(now, before)) return "";
  return fmt::format("the largest error is {}, and {} in the baseline", errorText(*now.error),
                     errorText(*before.error));
}

bool crashesInTheSameCall(const CaseRecord& now, const CaseRecord& before, const Kinship& kinship) {
  std::vector<std::string> suspects = before.suspect_calls;
  // Release 0.1.0 stored only the last call, which a driver's own thread may have had no part in.
  if (suspects.empty() && kinship.driverChanged() && !before.last_call.empty() &&
      !onlyWaits(before.last_call)) {
    if (now.last_call == before.last_call) return true;
    suspects = {before.last_call};
  }
  return suspects.empty() || now.suspect_calls.empty() ||
         std::ranges::find_first_of(suspects, now.suspect_calls) != suspects.end();
}

// No check fails that did not fail before.
bool failsTheSameChecks(const CaseRecord& now, const CaseRecord& before, const Kinship& kinship) {
  if (now.known_issue.varies && now.known_issue.title == before.known_issue.title) return true;
  if (now.outcome != before.outcome || !crashesInTheSameCall(now, before, kinship)) return false;
  if (now.signatures.empty()) return now.message == before.message;
  return std::ranges::all_of(
      now.signatures, [&](const auto& check) { return std::ranges::count(before.signatures, check) > 0; });
}

}  // namespace

bool varies(const CaseRecord& now, const CaseRecord& before) {
  return now.unsteady || before.unsteady || now.known_issue.varies || isIntermittent(now) ||
         isIntermittent(before);
}

FailureChange changeOf(const CaseRecord& now, const CaseRecord& before, const Kinship& kinship) {
  using enum FailureChange::Kind;
  if (!failsTheSameChecks(now, before, kinship)) return {other};
  // Release 0.1.0 has figures for a case's first few checks alone. Their widest stands in for the others.
  const bool isPartial = std::ranges::count(before.sizes, 0U, &FailureSize::checks) > 0;
  FailureChange change;
  for (const FailureSize& size : now.sizes) {
    auto earlier = std::ranges::find(before.sizes, size.signature, &FailureSize::signature);
    const bool isComparable = earlier != before.sizes.end() && (!isPartial || earlier->total == size.total);
    if (!isComparable) {
      if (!isPartial || kinship.sameDriver || !now.known_issue.empty()) continue;
      earlier = std::ranges::max_element(before.sizes, {}, &FailureSize::share);
    }
    const std::string growth = growthOf(size, *earlier, varies(now, before));
    if (growth.empty()) continue;
    change = {isComparable ? grown : perhapsGrown, size.signature + ": " + growth};
    if (isComparable) break;
  }
  return change;
}

}  // namespace clgate
