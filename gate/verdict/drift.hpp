// Results of a sweep that differ from the baseline's, though both runs may keep within the bound.
#pragma once

#include "gate/verdict/case_rules.hpp"

namespace clgate {

// `before` is null where the baseline lacks the case.
std::optional<Ruling> ruleOnDrift(const CaseRecord& now, const CaseRecord* before, const JudgingBasis& basis);

// For each of the policy's same_bits that matches no sweep with digests.
std::vector<Ruling> ruleOnUnsweptBits(const JudgingBasis& basis);

}  // namespace clgate
