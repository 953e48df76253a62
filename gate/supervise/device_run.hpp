#pragma once

#include "gate/supervise/live_run.hpp"
#include "gate/supervise/run_settings.hpp"

namespace clgate {

// Runs the plan on live.run's devices, whose cases stand in the plan's order. `baseline` may be null. Returns
// whether every case ran.
bool runDevices(LiveRun& live, const RunRecord* baseline, const RunSettings& settings);

}  // namespace clgate
