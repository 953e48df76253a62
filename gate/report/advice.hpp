// What the operator should do about a verdict.
#pragma once

#include "core/records/run_record.hpp"

namespace clgate {

// Paths are as the user gave them, so that the commands can be pasted where clgate was started.
struct AdviceSetting {
  // Holds the run.
  std::string place;
  // False where the verdict there is another one, as after `compare` without --out.
  bool holdsVerdict = true;
  // Null and empty where the run has none.
  const RunRecord* baseline = nullptr;
  std::string baselinePlace;
  // Such as " --policy site.toml".
  std::string policyOptions;
  // The drivers whose faults no known issue records.
  std::vector<std::string> unrecordedDrivers;
};

// Gives a judged run its next steps, and each finding that stands in the way its command.
void advise(RunRecord& run, const AdviceSetting& setting);

// The same, for a run that has become the baseline in `place`.
void adviseOnBaseline(RunRecord& baseline, const std::string& place);

// "next: ...", a line for each sentence and each command.
std::string nextStepsText(const std::vector<std::string>& steps);

}  // namespace clgate
