#pragma once

#include <vector>

#include "gate/policy/policy.hpp"
#include "records/run_record.hpp"

namespace clgate {

// What blocks a machine before any case has run: no device, a failed listing, or an unmet expectation.
std::vector<Finding> checkMachine(const RunRecord& run, const Policy& policy);

}  // namespace clgate
