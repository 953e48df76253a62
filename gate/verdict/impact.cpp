#include "gate/verdict/impact.hpp"

#include "core/records/lack.hpp"
#include "gate/policy/failure_bounds.hpp"

namespace clgate {
namespace {

// For the checks of data that store no size, as none did in release 0.1.0.
constexpr auto kWordsForWrongData = std::to_array<std::string_view>({
    "wrong values",
    "wrong value of",
    "wrong result",
    "wrong bytes",
    "wrong colour",
    "wrong text",
    "never written",
    "past its end",
    "differs from the recording",
    "does not print what",
    "is read-only, and has changed",
    "yet changed",
    "did not wait",
    "no order of the calls explains",
    "did not store",
    "did not each run once",
    "last word is wrong",
    "was written wrong",
    "additions of the host and a kernel are lost",
});

bool holds(const std::string& text, std::string_view words) { return text.find(words) != std::string::npos; }

// "clCreateBuffer: CL_OUT_OF_RESOURCES". An invalid call's has "instead of".
bool isRefusalOfValidCall(const std::string& signature) {
  return signature.starts_with("cl") && holds(signature, ": CL_") && std::ranges::count(signature, ' ') == 1;
}

Impact impactOfFailure(const CaseRecord& now, const CaseRecord* before) {
  const auto signatures = newSignatures(now, before);
  if (!now.rule.empty() && std::ranges::none_of(signatures, isRefusalOfValidCall)) return Impact::invalid_use;
  if (before != nullptr && before->outcome == Outcome::unsupported && !isLackOfHost(before->cause) &&
      !before->cause.starts_with(kLackOf))
    return Impact::new_feature;
  const auto isWrong = [&](const std::string& signature) { return isWrongResult(now, signature); };
  return std::ranges::any_of(signatures, isWrong) ? Impact::wrong_result : Impact::broken;
}

// From worst to best.
enum class Answer { none, accepted, other };

Answer answerOf(const CaseRecord& record) {
  const auto says = [&](std::string_view words) {
    return std::ranges::any_of(record.signatures, [&](const auto& text) { return holds(text, words); });
  };
  if (record.outcome != Outcome::fail || says("not return")) return Answer::none;
  return says("CL_SUCCESS instead of") ? Answer::accepted : Answer::other;
}

}  // namespace

bool isWrongResult(const CaseRecord& record, const std::string& signature) {
  return sizeOf(record, signature) != nullptr ||
         std::ranges::any_of(kWordsForWrongData,
                             [&](std::string_view words) { return holds(signature, words); });
}

std::vector<std::string> newSignatures(const CaseRecord& now, const CaseRecord* before) {
  std::vector<std::string> signatures = now.signatures;
  if (before != nullptr)
    std::erase_if(signatures, [&](const auto& it) { return std::ranges::count(before->signatures, it) > 0; });
  return signatures.empty() ? now.signatures : signatures;
}

Impact impactOf(FindingKind kind, const CaseRecord* now, const CaseRecord* before) {
  using enum FindingKind;
  switch (kind) {
    case no_device:
      return Impact::broken;
    case faulty_card:
    case drifted:
      return Impact::wrong_result;
    case unexpected:
    case gone:
    case lost:
      return Impact::lost;
    case slower:
    case leaking:
      return Impact::slower;
    case unhealthy:
      return now != nullptr && impactOfFailure(*now, nullptr) == Impact::wrong_result ? Impact::wrong_result
                                                                                      : Impact::broken;
    case regressed:
    case changed:
    case failed:
    case intermittent:
    case known:
    case unchanged:
    case improved:
      return now == nullptr ? Impact::broken : impactOfFailure(*now, before);
    default:
      return Impact::none;
  }
}

bool hasImproved(const CaseRecord& now, const CaseRecord& before) {
  // A case that passed on some tries was better then.
  if (isIntermittent(before) || before.known_issue.intermittent) return false;
  if (answerOf(now) <= answerOf(before)) return false;
  // Wrong data is worse than a crash, as nothing warns of it.
  return std::ranges::none_of(now.signatures, [&](const std::string& signature) {
    return isWrongResult(now, signature) ||
           (answerOf(before) == Answer::accepted && isRefusalOfValidCall(signature));
  });
}

}  // namespace clgate
