#include "gate/verdict/case_rules.hpp"

#include "records/lack.hpp"
#include "records/text.hpp"

namespace clgate {
namespace {

using enum FindingKind;

bool passed(const CaseRecord* record) { return record != nullptr && record->outcome == Outcome::pass; }
bool hasFailed(const CaseRecord* record) { return record != nullptr && isFailure(record->outcome); }

std::string causeOf(const CaseRecord& record) {
  if (!record.cause.empty()) return record.cause;
  return record.message.empty() ? name(record.outcome) : firstLine(record.message);
}

// No check fails that did not fail before.
bool failsTheSameWay(const CaseRecord& now, const CaseRecord& before) {
  if (now.known_issue.varies && now.known_issue.title == before.known_issue.title) return true;
  if (now.outcome != before.outcome) return false;
  if (now.signatures.empty()) return now.message == before.message;
  return std::ranges::all_of(
      now.signatures, [&](const auto& check) { return std::ranges::count(before.signatures, check) > 0; });
}

Ruling blocks(FindingKind kind, std::string cause) { return {kind, Verdict::blocked, std::move(cause)}; }

Ruling ruleOnFailure(const CaseRecord& now, const CaseRecord* before, bool strict) {
  const Verdict unlessStrict = strict ? Verdict::blocked : Verdict::approved;
  Ruling excused = now.known_issue.empty() ? Ruling{unchanged, unlessStrict, causeOf(now)}
                                           : Ruling{known, unlessStrict, now.known_issue.title};
  const bool flakyNow = isIntermittent(now);
  if (flakyNow && isExpectedToBeIntermittent(now, before)) return excused;
  if (hasFailed(before)) {
    if (!failsTheSameWay(now, *before)) return blocks(changed, causeOf(now));
    if (!isIntermittent(*before)) return excused;
    // Only a run that was made without this baseline leaves such a case with one try.
    if (now.tries.empty())
      return {intermittent, Verdict::none, "intermittent in the baseline, and tried only once now"};
    return blocks(regressed, causeOf(now));
  }
  if (!passed(before) && !now.known_issue.empty() && !now.known_issue.intermittent) return excused;
  if (flakyNow) return blocks(intermittent, causeOf(now));
  return blocks(passed(before) ? regressed : failed, causeOf(now));
}

std::optional<Ruling> ruleOnPass(const CaseRecord& now, const CaseRecord* before, bool strict) {
  if (before != nullptr) {
    for (const std::string& behaviour : before->shows) {
      if (std::ranges::count(now.shows, behaviour) == 0) return blocks(lost, behaviour);
    }
  }
  if (strict && std::ranges::count(now.tries, Outcome::timeout) > 0) return blocks(intermittent, "a timeout");
  if (hasFailed(before) && !isIntermittent(*before))
    return Ruling{fixed, Verdict::approved, causeOf(*before)};
  return std::nullopt;
}

}  // namespace

Ruling unlessWaived(Ruling ruling, const std::string& id, const DeviceRecord& device, const Policy& policy) {
  if (isHealthCase(id) || ruling.kind == fixed) return ruling;
  const Waiver* waiver = policy.waiverFor(device, &Waiver::cases, id);
  return waiver == nullptr ? ruling : Ruling{waived, Verdict::approved, waiver->reason, waiver};
}

bool isExpectedToBeIntermittent(const CaseRecord& now, const CaseRecord* before) {
  return now.known_issue.intermittent ||
         (before != nullptr && isIntermittent(*before) && failsTheSameWay(now, *before));
}

std::optional<Ruling> ruleOnCase(const CaseRecord& now, const CaseRecord* before, const DeviceRecord& device,
                                 const Policy& policy) {
  if (now.outcome == Outcome::not_run) return Ruling{not_run, Verdict::none, causeOf(now)};
  if (isHealthCase(now.id) && now.outcome != Outcome::pass) return blocks(unhealthy, causeOf(now));

  std::optional<Ruling> ruling;
  if (isFailure(now.outcome)) {
    ruling = ruleOnFailure(now, before, policy.strict);
  } else if (now.outcome == Outcome::pass) {
    ruling = ruleOnPass(now, before, policy.strict);
  } else if (passed(before) && !now.cause.starts_with(kLackOf)) {
    ruling = blocks(lost, causeOf(now));
  }
  if (!ruling) return std::nullopt;
  return unlessWaived(*ruling, now.id, device, policy);
}

Ruling ruleOnMissingCase(const std::string& id, const DeviceRecord& device, const Policy& policy) {
  return unlessWaived(blocks(lost, "cases that passed in the baseline"), id, device, policy);
}

CaseIndex::CaseIndex(const DeviceRecord* device) {
  if (device == nullptr) return;
  for (const CaseRecord& record : device->cases) byId_[record.id] = &record;
}

const CaseRecord* CaseIndex::find(const std::string& id) const {
  const auto found = byId_.find(id);
  return found == byId_.end() ? nullptr : found->second;
}

}  // namespace clgate
