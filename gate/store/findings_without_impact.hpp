#pragma once

#include "core/records/run_record.hpp"

namespace clgate {

// Release 0.1.0 stored no impact, and named a lost capability only in words. This adds both from the rest of
// the run.
void completeFindings(RunRecord& run);

}  // namespace clgate
