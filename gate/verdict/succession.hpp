// What a new baseline takes over from the one that it follows.
#pragma once

#include "core/records/run_record.hpp"

namespace clgate {

// The devices and cases of `old` that `next` has no result for, in words.
std::vector<std::string> droppedBy(const RunRecord& next, const RunRecord& old);

// One lucky pass on the same driver does not undo the knowledge that a case comes and goes.
void keepIntermittentFailures(RunRecord& next, const RunRecord& old);

// Puts the run's cases that match into the baseline, and gives their number. Throws where one cannot be
// taken.
size_t adoptCases(RunRecord& baseline, const RunRecord& run, const std::string& filter);

}  // namespace clgate
