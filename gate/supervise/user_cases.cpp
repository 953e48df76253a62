#include "gate/supervise/user_cases.hpp"

#include "core/records/user_cases.hpp"
#include "gate/store/recordings.hpp"

namespace clgate {

// Every variable is set, even if empty, so that a worker inherits none from clgate's environment.
Environment userCaseEnvironment(const RunRecord& run, const fs::path& recordInto) {
  return {{user::kCasesVariable, run.selection.cases},
          {user::kObserveVariable, ""},
          {user::kRecordedVariable, run.baseline.empty() ? "" : recordingsOf(run.baseline).string()},
          {user::kRecordVariable, recordInto.empty() ? "" : recordingsOf(recordInto).string()}};
}

}  // namespace clgate
