#pragma once

#include "core/records/run_record.hpp"
#include "gate/policy/policy.hpp"

namespace clgate {

// A cause that cmake/AddDeviceTests.cmake looks for.
inline constexpr const char* kNothingTested = "nothing was tested: every selected case is unsupported";

// The verdict: a pure function of two runs and a policy. `baseline` may be null.
Judgement judge(const RunRecord* baseline, const RunRecord& now, const Policy& policy);

// Stores a judgement in its run, and marks the waived cases.
void applyJudgement(RunRecord& run, Judgement judgement);

// Whether a run with this tier and filter holds that case.
bool selects(const Selection& selection, const std::string& id, Tier tier);

}  // namespace clgate
