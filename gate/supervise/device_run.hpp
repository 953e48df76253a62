#pragma once

#include <functional>
#include "gate/policy/known_issues.hpp"
#include "gate/policy/policy.hpp"
#include "gate/supervise/live_run.hpp"
#include "gate/supervise/suite_process.hpp"

namespace clgate {

struct RunSettings {
  std::vector<PlannedCase> plan;
  Seconds caseLimit;
  // 0 for as many as suit the device.
  unsigned jobs = 0;
  bool failFast = false;
  Policy policy;
  KnownIssues knownIssues;
  // For every worker.
  Environment environment;
  // Returns once nothing else of ours uses the machine.
  std::function<void()> awaitQuiet = [] {};
};

// Runs the plan on live.run's devices, whose cases stand in the plan's order. `baseline` may be null. Returns
// whether every case ran.
bool runDevices(LiveRun& live, const RunRecord* baseline, const RunSettings& settings);

}  // namespace clgate
