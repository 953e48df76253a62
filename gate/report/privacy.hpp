// A user's source lines and build options stay out of all that a run publishes. They go to the private log.
#pragma once

#include "core/records/run_record.hpp"

namespace clgate {

inline constexpr const char* kUsersBuildFailure = "your kernels do not build";

// Leaves a built-in case as it is.
void withholdUserText(CaseRecord& record);
// For a run that release 0.1.0 stored.
void withholdUserText(RunRecord& run);
// For a cause, a detail or a reason that is about a user's case.
void withholdUserText(std::string& text);

}  // namespace clgate
