#pragma once

#include <vector>

#include "core/records/run_record.hpp"
#include "gate/policy/policy.hpp"
#include "gate/verdict/case_rules.hpp"

namespace clgate {

// What blocks a machine before any case has run: no device, a failed listing, or an unmet expectation.
std::vector<Finding> checkMachine(const RunRecord& run, const Policy& policy);

// The doctor's broken links that no case would meet: drivers and cards that applications do not get.
std::vector<Ruling> ruleOnSetUp(const RunRecord& run, const Policy& policy);

}  // namespace clgate
