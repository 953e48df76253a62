// Has workers shrink the random cases that fail. A worker makes each candidate and runs it; since one may
// crash or hang, only this side can say whether it failed as the whole case did.
#pragma once

#include "core/records/run_record.hpp"
#include "core/system/deadline.hpp"
#include "core/system/files.hpp"
#include "gate/policy/known_issues.hpp"

namespace clgate {

struct Reduction {
  // Runs the smallest form that failed.
  ReductionStep result;
  std::string features;
  std::string source;
  // False where the time ran out first.
  bool isFinished = false;

  std::string addedToCause() const { return random::kReducedTo + features; }
};

struct ReductionSetting {
  const DeviceRecord* device = nullptr;
  // A graph may fail in several ways, and is reduced for the first that none of these excuses.
  const KnownIssues* knownIssues = nullptr;
  Seconds caseLimit;
  // For all of the reduction.
  Seconds time;
  // Where set, a kernel is written there as a case file.
  fs::path folder;
};

// Whether the case is one random kernel or graph.
bool isReducible(const CaseRecord& record);

// Empty where the case does not fail alone. A kernel is then built from source.
std::optional<Reduction> reduce(const CaseRecord& failure, const ReductionSetting& setting);

// Reduces the failures that the judgement does not excuse, side by side, for as long as `time` lasts. Each
// that is finished gets its features as its cause, so that equal ones are one finding. Gives whether it tried
// any.
bool reduceFailures(RunRecord& run, const ReductionSetting& setting, unsigned jobs);

}  // namespace clgate
