// Slowdowns and leaks, judged from the repeats that each run stored.
#pragma once

#include "gate/verdict/case_rules.hpp"

namespace clgate {

struct MeasuredRuling {
  Ruling ruling;
  // It blocks, or would but for noise, and another measurement may tell.
  bool isWorthRepeating = false;
};

// One for a time, and one for each thing that leaks. `before` may be null.
std::vector<MeasuredRuling> ruleOnMeasurements(const CaseRecord& now, const CaseRecord* before,
                                               const JudgingBasis& basis);

}  // namespace clgate
