#include "gate/verdict/impact.hpp"

#include "core/records/lack.hpp"
#include "core/records/random_cases.hpp"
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

// An error case makes its objects with valid calls, and only waits, reads and releases after the invalid one.
bool endedInSetUp(const CaseRecord& record) {
  return !record.rule.starts_with(record.last_call + ":") &&
         anyGlobMatches({"@(clCreate*|cl@(Build|Compile|Link)Program|clSetKernelArg)"}, record.last_call);
}

Impact impactOfFailure(const CaseRecord& now, const CaseRecord* before) {
  const auto signatures = newSignatures(now, before);
  if (!now.rule.empty() && std::ranges::none_of(signatures, isRefusalOfValidCall) && !endedInSetUp(now))
    return Impact::invalid_use;
  if (before != nullptr && before->outcome == Outcome::unsupported && !isLackOfHost(before->cause) &&
      !before->cause.starts_with(kLackOf))
    return Impact::new_feature;
  const auto isWrong = [&](const std::string& signature) { return isWrongResult(now, signature); };
  return std::ranges::any_of(signatures, isWrong) ? Impact::wrong_result : Impact::broken;
}

bool isAcceptance(const std::string& signature) { return holds(signature, ": CL_SUCCESS instead of "); }

// The driver said that it would not do it. A random graph says so twice.
bool isErrorCode(const std::string& signature) {
  return isRefusalOfValidCall(signature) ||
         (holds(signature, " instead of CL_") && !isAcceptance(signature)) ||
         signature.ends_with(": failed, yet returned an event") ||
         signature.ends_with(": the call was refused") || signature == random::kGraphCutShort;
}

bool gaveNoAnswer(const CaseRecord& record) {
  const auto isHang = [](const std::string& signature) { return signature.ends_with(": did not return"); };
  return record.outcome != Outcome::fail || std::ranges::any_of(record.signatures, isHang);
}

// Then all that the case is about had worked.
bool endedOnlyInCleanUp(const CaseRecord& record) {
  const auto isRelease = [](const std::string& call) { return call.starts_with("clRelease"); };
  return record.rule.empty() && isRelease(record.last_call) &&
         std::ranges::all_of(record.suspect_calls, isRelease);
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

bool hasImproved(const CaseRecord& now, const CaseRecord& before, const SignatureTest& wasFoundElsewhere) {
  // A case that passed on some tries was better then.
  if (isIntermittent(before) || before.known_issue.intermittent || gaveNoAnswer(now) ||
      now.signatures.empty())
    return false;
  if (!gaveNoAnswer(before)) {
    const auto refusesIt = [](const std::string& it) { return isErrorCode(it) && !isRefusalOfValidCall(it); };
    return std::ranges::any_of(before.signatures, isAcceptance) &&
           std::ranges::all_of(now.signatures, refusesIt);
  }
  return std::ranges::all_of(now.signatures, [&](const std::string& signature) {
    if (isErrorCode(signature)) return !endedOnlyInCleanUp(before) || signature.starts_with(before.last_call);
    // The crash hid a fault that the driver had all along. Wrong data is worse than a crash all the same.
    return isAcceptance(signature) || (!isWrongResult(now, signature) && wasFoundElsewhere(signature));
  });
}

}  // namespace clgate
