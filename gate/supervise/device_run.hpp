#pragma once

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
};

// Runs the plan on one of live.run's devices, whose cases stand in the plan's order. `before` is its match in
// the baseline, or null. Returns false where the device was lost.
bool runDevice(LiveRun& live, DeviceRecord& device, const DeviceRecord* before, const RunSettings& settings);

}  // namespace clgate
