#pragma once

#include <functional>

#include "core/system/process.hpp"
#include "gate/policy/known_issues.hpp"
#include "gate/policy/policy.hpp"
#include "gate/random/seeds.hpp"

namespace clgate {

struct RunSettings {
  std::vector<PlannedCase> plan;
  Seconds caseLimit;
  // 0 for as many as suit the device.
  unsigned jobs = 0;
  bool failFast = false;
  Policy policy;
  KnownIssues knownIssues;
  // Set for `clgate fuzz`, whose plan holds only the cases that always run.
  std::optional<Fuzzing> fuzzing;
  // For every worker.
  Environment environment;
  // Returns once nothing else of ours uses the machine.
  std::function<void()> awaitQuiet = [] {};

  // For a case that every plan holds.
  const PlannedCase& planned(std::string_view id) const {
    return *std::ranges::find(plan, id, &PlannedCase::id);
  }
};

}  // namespace clgate
