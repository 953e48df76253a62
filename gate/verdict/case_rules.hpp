// The table in docs/rollout.md, for one case.
#pragma once

#include <optional>
#include <unordered_map>

#include "core/records/run_record.hpp"
#include "gate/policy/policy.hpp"
#include "gate/verdict/similarity.hpp"

namespace clgate {

struct Ruling {
  FindingKind kind;
  Verdict effect;
  std::string cause;
  const Waiver* waiver = nullptr;
  // Figures, where the case's message is not all. A cause has none, so that it is the same on every machine.
  std::string detail;
  // As Finding::figure.
  std::optional<double> figure;
  // The baseline has this failure, and a smaller one.
  bool hasGrown = false;
  // What it was before a waiver lifted it.
  std::optional<FindingKind> waivedKind;
};

// What the cases of one device are judged by.
struct JudgingBasis {
  const DeviceRecord& device;
  const Policy& policy;
  BaselineSimilarity similarity;
  // Its match in the baseline; null where it has none.
  const DeviceRecord* before = nullptr;
};

// Empty where there is nothing to say. `before` is null where the baseline lacks the case.
std::optional<Ruling> ruleOnCase(const CaseRecord& now, const CaseRecord* before, const JudgingBasis& basis);

// For a case that passed in the baseline, and that the new run should hold and does not.
Ruling ruleOnMissingCase(const std::string& id, const JudgingBasis& basis);

// Whether this failure is one that is known to come and go, so that only failing every try blocks.
bool isExpectedToBeIntermittent(const CaseRecord& now, const CaseRecord* before,
                                const BaselineSimilarity& similarity);

// A device's cases by id; a null device has none.
class CaseIndex {
 public:
  explicit CaseIndex(const DeviceRecord* device);
  const CaseRecord* find(const std::string& id) const;

 private:
  std::unordered_map<std::string_view, const CaseRecord*> byId_;
};

Ruling waivedBy(const Waiver& waiver, const Ruling& ruling);
// Where the run lacks the case, a record with its id alone will do.
Ruling unlessWaived(Ruling ruling, const CaseRecord& record, const JudgingBasis& basis);

// What a waiver's `signatures` must match to lift such a finding: those of the failure, or else its label.
std::vector<std::string> signaturesToWaive(FindingKind kind, const std::string& cause,
                                           const CaseRecord& record);

// A health case that did not pass, other than for the lack of a sound neighbour.
bool leavesHealthUnproven(const CaseRecord& record);

}  // namespace clgate
