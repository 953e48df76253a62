// Slowdowns and leaks, judged from the repeats that each run stored.
#pragma once

#include "gate/verdict/case_rules.hpp"

namespace clgate {

struct MeasuredRuling {
  Ruling ruling;
  // It blocks, or would but for noise, and another measurement may tell.
  bool isWorthRepeating = false;
};

// Empty where there is nothing to say. `before` may be null.
std::optional<MeasuredRuling> ruleOnMeasurements(const CaseRecord& now, const CaseRecord* before,
                                                 const JudgingBasis& basis);

}  // namespace clgate
