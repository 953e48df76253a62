// How long a batch will take, so that the longest can start first.
#pragma once

#include "gate/supervise/schedule.hpp"
#include "gate/verdict/case_rules.hpp"

namespace clgate {

// For a new worker and its context.
inline constexpr double kWorkerStartSeconds = 0.7;

// By the times in `earlier`, or by rough ones of each kind of case.
double expectedSeconds(Batch batch, const Forecast& forecast, const CaseIndex& earlier);

}  // namespace clgate
