// Slowdowns and leaks, judged from the repeats that each run stored.
#pragma once

#include "gate/verdict/case_rules.hpp"

namespace clgate {

struct MeasuredRuling {
  Ruling ruling;
  // The figures. A cause that blocks has none, so that it is the same on every machine.
  std::string detail;
  // It would block but for noise, which may pass.
  bool isHiddenBlock = false;
};

// Times compare only between hosts with the same processor and number of cores.
bool isSameKindOfMachine(const Host& one, const Host& other);

// The repeats of a case's time for each unit of work; empty where it has none.
std::vector<double> timesOf(const CaseRecord& record);

// Empty where there is nothing to say. `before` may be null.
std::optional<MeasuredRuling> ruleOnMeasurements(const CaseRecord& now, const CaseRecord* before,
                                                 bool sameKindOfMachine, const DeviceRecord& device,
                                                 const Policy& policy);

}  // namespace clgate
