#include "gate/verdict/case_rules.hpp"

#include "core/records/lack.hpp"
#include "core/records/user_cases.hpp"
#include "gate/verdict/capability_changes.hpp"
#include "gate/verdict/card_rules.hpp"
#include "gate/verdict/causes.hpp"
#include "gate/verdict/failure_change.hpp"
#include "gate/verdict/impact.hpp"

namespace clgate {
namespace {

using enum FindingKind;

bool passed(const CaseRecord* record) { return record != nullptr && record->outcome == Outcome::pass; }
bool hasFailed(const CaseRecord* record) { return record != nullptr && isFailure(record->outcome); }

Ruling blocks(FindingKind kind, std::string cause) { return {kind, Verdict::blocked, std::move(cause)}; }

bool mostlyFails(const CaseRecord& record) {
  return 2 * std::ranges::count_if(record.tries, isFailure) > std::ssize(record.tries);
}

Ruling ruleOnFailureOfBoth(const CaseRecord& now, const CaseRecord& before, const Ruling& excused,
                           const JudgingBasis& basis) {
  using Change = FailureChange::Kind;
  const BaselineSimilarity& similarity = basis.similarity;
  const auto [change, figures] =
      similarity.sameDriver && varies(now, before) ? FailureChange{} : changeOf(now, before, similarity);
  if (change == Change::other) {
    const auto wasFound = [&](const std::string& signature) {
      const auto hasIt = [&](const CaseRecord& other) {
        return std::ranges::count(other.signatures, signature) > 0;
      };
      return basis.before != nullptr && std::ranges::any_of(basis.before->cases, hasIt);
    };
    return hasImproved(now, before, wasFound) ? Ruling{improved, excused.effect, causeOf(now, &before)}
                                              : blocks(changed, causeOf(now, &before));
  }
  if (change == Change::grown)
    return {.kind = changed,
            .effect = Verdict::blocked,
            .cause = causeOf(now),
            .detail = figures,
            .hasGrown = true};
  if (change == Change::perhapsGrown) {
    return {incomparable, Verdict::none,
            "a failure may have grown, and the baseline lacks its size: record it again with this clgate",
            nullptr, figures};
  }
  if (change == Change::perhapsChance) {
    return {incomparable, Verdict::none,
            "a failure that varies may have grown, and the baseline tried it only once: " + causeOf(now),
            nullptr, figures};
  }
  if (!isIntermittent(before) || isIntermittent(now) || (similarity.sameDriver && mostlyFails(before)))
    return excused;
  // Only a run that was made without this baseline leaves such a case with one try.
  if (now.tries.empty())
    return {intermittent, Verdict::none, "intermittent in the baseline, and tried only once now"};
  return blocks(regressed, causeOf(now));
}

Ruling ruleOnFailure(const CaseRecord& now, const CaseRecord* before, const JudgingBasis& basis) {
  const bool strict = basis.policy.strict;
  const Verdict unlessStrict = strict ? Verdict::blocked : Verdict::approved;
  Ruling excused = now.known_issue.empty() ? Ruling{unchanged, unlessStrict, causeOf(now)}
                                           : Ruling{known, unlessStrict, now.known_issue.title};
  const bool flakyNow = isIntermittent(now);
  // A baseline excuses a driver's faults, and not a card's.
  if (pointsAtTheCard(now) && now.known_issue.empty()) return blocks(faulty_card, causeOf(now));
  if (flakyNow && isExpectedToBeIntermittent(now, before, basis.similarity)) return excused;
  if (hasFailed(before)) return ruleOnFailureOfBoth(now, *before, excused, basis);
  if (!passed(before) && !now.known_issue.empty() && !now.known_issue.intermittent) return excused;
  if (basis.similarity.sameDriver && !strict) {
    const bool neverRan =
        before == nullptr || before->outcome == Outcome::not_run || isLackOfHost(before->cause);
    // It is not a regression. But one of the user's applications is broken, which an approval must not hide.
    if (neverRan && isUserCase(now.id))
      return {failed, Verdict::none, "the baseline's own driver fails a case that is new: " + causeOf(now)};
    if (neverRan)
      return {failed, Verdict::approved, "new to the baseline, on its own driver: " + causeOf(now)};
    // The driver is unchanged, so the baseline passed only by luck.
    if (passed(before) && now.known_issue.varies && basis.similarity.sameKindOfMachine) return excused;
    if (flakyNow || (isUserCase(now.id) && now.unsteady))
      return {intermittent, Verdict::none,
              "varies from run to run on the baseline's own driver: " + causeOf(now)};
  }
  if (flakyNow) return blocks(intermittent, causeOf(now));
  return blocks(passed(before) ? regressed : failed, causeOf(now));
}

std::optional<Ruling> ruleOnPass(const CaseRecord& now, const CaseRecord* before, const JudgingBasis& basis) {
  // With an unchanged driver, it is a card's compute mode that keeps a second process out.
  if (before != nullptr && !(isProcessCase(now.id) && basis.similarity.sameDriver)) {
    for (const std::string& behaviour : before->shows) {
      if (std::ranges::count(now.shows, behaviour) == 0)
        return blocks(lost, std::string(kNoLongerOffered) + behaviour);
    }
  }
  // Release 0.1.0 stored a pass for a case that hung once.
  if (hasHung(now) && (basis.policy.strict || !basis.similarity.sameDriver))
    return blocks(intermittent, "a timeout");
  if (hasFailed(before) && !isIntermittent(*before))
    return Ruling{fixed, Verdict::approved, isUserCase(now.id) ? "your case" : causeOf(*before)};
  return std::nullopt;
}

Ruling ruleOnLoss(const CaseRecord& now, const BaselineSimilarity& similarity) {
  const HostLack* lack = hostLackOf(now.cause);
  if (lack == nullptr) return blocks(lost, std::string(kNoLongerOffered) + causeOf(now));
  return {not_run, lack->withholdsApproval && !similarity.sameDriver ? Verdict::none : Verdict::approved,
          lack->loss};
}

}  // namespace

Ruling waivedBy(const Waiver& waiver, const Ruling& ruling) {
  return {.kind = waived,
          .effect = Verdict::approved,
          .cause = waiver.reason,
          .waiver = &waiver,
          .detail = ruling.detail,
          .waivedKind = ruling.kind};
}

std::vector<std::string> signaturesToWaive(FindingKind kind, const std::string& cause,
                                           const CaseRecord& record) {
  // One case can leak several things, and drift in several ranges.
  if (kind == leaking || kind == drifted) return {name(kind) + ": " + cause};
  if (!isFailure(record.outcome) && !hasHung(record)) return {name(kind)};
  std::vector<std::string> signatures = record.signatures;
  if (record.outcome != Outcome::timeout && hasHung(record)) signatures.emplace_back("timeout on one try");
  if (signatures.empty()) signatures.push_back(name(record.outcome));
  return signatures;
}

Ruling unlessWaived(Ruling ruling, const CaseRecord& record, const JudgingBasis& basis) {
  if (isHealthCase(record.id) || ruling.kind == fixed) return ruling;
  const Waiver* found = basis.policy.waiverFor(basis.device, [&](const Waiver& waiver) {
    const auto isWithin = [&](const std::string& signature) { return waiver.excuses(record, signature); };
    const auto most = ruling.kind == leaking ? waiver.mostLeak : waiver.mostSlowdown;
    return anyGlobMatches(waiver.cases, record.id) && (!most || ruling.figure <= most) &&
           std::ranges::all_of(signaturesToWaive(ruling.kind, ruling.cause, record), isWithin);
  });
  return found == nullptr ? ruling : waivedBy(*found, ruling);
}

bool isExpectedToBeIntermittent(const CaseRecord& now, const CaseRecord* before,
                                const BaselineSimilarity& similarity) {
  return now.known_issue.intermittent ||
         (before != nullptr && isIntermittent(*before) &&
          changeOf(now, *before, similarity).kind == FailureChange::Kind::none);
}

bool leavesHealthUnproven(const CaseRecord& record) {
  return isHealthCase(record.id) && record.outcome != Outcome::pass && record.cause != kSoundNeighbours;
}

std::optional<Ruling> ruleOnCase(const CaseRecord& now, const CaseRecord* before, const JudgingBasis& basis) {
  if (now.outcome == Outcome::not_run) return Ruling{not_run, Verdict::none, causeOf(now)};
  if (leavesHealthUnproven(now)) return blocks(unhealthy, causeOf(now));

  std::optional<Ruling> ruling;
  if (isFailure(now.outcome)) {
    ruling = ruleOnFailure(now, before, basis);
    // The outcome is another try's failure, and what excuses that failure does not excuse a hang.
    if (ruling->effect != Verdict::blocked && now.outcome != Outcome::timeout && hasHung(now) &&
        (before == nullptr || !hasHung(*before)) && !basis.similarity.sameDriver)
      ruling = blocks(intermittent, "a timeout");
  } else if (now.outcome == Outcome::pass) {
    ruling = ruleOnPass(now, before, basis);
  } else if (passed(before) && !now.cause.starts_with(kLackOf)) {
    ruling = ruleOnLoss(now, basis.similarity);
  } else if (now.cause == kSoundScreen && basis.similarity.driverChanged() &&
             (before == nullptr || before->cause != kSoundScreen)) {
    ruling = {incomparable, Verdict::none,
              "the screen of a sweep is unsound, and the baseline does not show that it was before"};
  }
  if (!ruling) return std::nullopt;
  return unlessWaived(*ruling, now, basis);
}

Ruling ruleOnMissingCase(const std::string& id, const JudgingBasis& basis) {
  return unlessWaived(blocks(lost, "cases that passed in the baseline"), {.id = id}, basis);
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
