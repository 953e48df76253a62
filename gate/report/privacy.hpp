// A user's source lines and build options stay out of all that a run publishes. They go to the private log.
#pragma once

#include "core/records/run_record.hpp"

namespace clgate {

// Leaves a built-in case as it is.
void withholdUserText(CaseRecord& record);
// For a run that release 0.1.0 stored.
void withholdUserText(RunRecord& run);

}  // namespace clgate
