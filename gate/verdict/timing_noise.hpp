// How much noise could have changed a case's times, judging by what each run measured of its host.
#pragma once

#include "gate/verdict/similarity.hpp"

namespace clgate {

// "launch", "byte", "operation", "build" or "run"; empty for a case that is not timed.
std::string unitOf(const CaseRecord& record);
// Empty where the record is null, or did not measure that.
std::vector<double> repeatsOf(const CaseRecord* record, const std::string& what);
// The repeats of a case's time for each unit of work.
std::vector<double> timesOf(const CaseRecord& record);

// A user's case whose launches take long enough for their time to be judged.
bool isLongRun(const CaseRecord& record);

bool wasBusy(const CaseRecord& record);

// Noise could have made a time that many times as long as the baseline's, and that much longer still.
struct Noise {
  double factor = 1;
  double seconds = 0;
  // Its first source; empty where there is none.
  std::string why;
};

// Both must have times.
Noise noiseBetween(const CaseRecord& now, const CaseRecord& before, const BaselineSimilarity& similarity,
                   double blockingSlowdown);

// Without the driver, as when it is throttled or shares its hardware with another virtual machine.
bool hostWasSlower(const CaseRecord& record, const CaseRecord& than);

// The least that the case may have taken, had its machine been quiet, and as quick as in the later run.
double quietTime(const CaseRecord& record, const CaseRecord& later);

}  // namespace clgate
