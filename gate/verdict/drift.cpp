#include "gate/verdict/drift.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/system/text.hpp"

namespace clgate {
namespace {

using sweep::kRangeEdges;
using sweep::kRangesOfASign;

// Of the range that has this number among those of its sign.
std::string lowerEdge(size_t range, const char* sign) {
  if (range == 0) return "0";
  if (range == kRangesOfASign) return fmt::format("{}inf", sign);
  const int power = kRangeEdges.at(range - 1);
  if (power < -3 || power > 10) return fmt::format("{}2^{}", sign, power);
  return fmt::format("{}{}", sign, std::ldexp(1.0, power));
}

// Such as "2 to 64, -0.5 to -1"; empty where all agree.
std::string changedRanges(const Accuracy& now, const Accuracy& before) {
  auto later = splitAt(now.digests, ' ');
  auto earlier = splitAt(before.digests, ' ');
  later.resize(2 * kRangesOfASign);
  earlier.resize(2 * kRangesOfASign);
  std::vector<std::string> spans;
  for (const size_t first : {size_t{0}, kRangesOfASign}) {
    const char* sign = first == 0 ? "" : "-";
    for (size_t start = 0; start < kRangesOfASign; ++start) {
      size_t end = start;
      while (end < kRangesOfASign && later[first + end] != earlier[first + end]) ++end;
      if (end > start) spans.push_back(lowerEdge(start, sign) + " to " + lowerEdge(end, sign));
      start = end;
    }
  }
  return fmt::format("{}", fmt::join(spans, ", "));
}

// "sin of float", of sweep/sin/float/full.
std::string functionOf(const std::string& id) {
  auto parts = splitAt(id, '/');
  parts.resize(3);
  return parts[1] + " of " + parts[2];
}

std::string worstErrors(const Accuracy& now, const Accuracy& before) {
  if (!now.worst_ulp || !before.worst_ulp) return "";
  return fmt::format("the worst error is {:.3g} ulp, and {:.3g} in the baseline", *now.worst_ulp,
                     *before.worst_ulp);
}

}  // namespace

std::optional<Ruling> ruleOnDrift(const CaseRecord& now, const CaseRecord* before,
                                  const JudgingBasis& basis) {
  if (!now.accuracy || !basis.similarity.hasBaseline) return std::nullopt;
  const bool mustBeTheSame = anyGlobMatches(basis.policy.sameBits, now.id);
  if (before == nullptr || !before->accuracy || before->accuracy->calls != now.accuracy->calls) {
    if (!mustBeTheSame || basis.similarity.sameDriver) return std::nullopt;
    return unlessWaived(
        {FindingKind::incomparable, Verdict::none,
         "the policy asks for the same bits, and the baseline lacks the sweep: record it again"},
        now, basis);
  }
  // The failure says more.
  if (before->outcome == Outcome::pass && isFailure(now.outcome) && !mustBeTheSame) return std::nullopt;
  const std::string ranges = changedRanges(*now.accuracy, *before->accuracy);
  if (ranges.empty()) return std::nullopt;
  const bool isWithinBound = now.outcome == Outcome::pass && before->outcome == Outcome::pass;
  const Ruling ruling{FindingKind::drifted, mustBeTheSame ? Verdict::blocked : Verdict::approved,
                      fmt::format("{} changed{}, for arguments from {}", functionOf(now.id),
                                  isWithinBound ? " within its bound" : "", ranges),
                      nullptr, worstErrors(*now.accuracy, *before->accuracy)};
  return mustBeTheSame ? unlessWaived(ruling, now, basis) : ruling;
}

std::vector<Ruling> ruleOnUnsweptBits(const JudgingBasis& basis) {
  std::vector<Ruling> rulings;
  for (const std::string& glob : basis.policy.sameBits) {
    const auto isSwept = [&](const CaseRecord& record) {
      return record.accuracy && globMatches(glob, record.id);
    };
    if (std::ranges::any_of(basis.device.cases, isSwept)) continue;
    const bool withholds = basis.similarity.driverChanged();
    rulings.push_back(
        {withholds ? FindingKind::incomparable : FindingKind::warning,
         withholds ? Verdict::none : Verdict::approved,
         fmt::format("same_bits has \"{}\", and no sweep of a math function with such an id has run", glob)});
  }
  return rulings;
}

}  // namespace clgate
