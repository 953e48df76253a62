#pragma once

#include "gate/store/files.hpp"
#include "gate/supervise/suite_process.hpp"

namespace clgate {

// The variables that give a worker this run's own cases, and the outputs that its baseline recorded. With
// `recordInto`, a run's folder, the worker also records.
Environment userCaseEnvironment(const RunRecord& run, const fs::path& recordInto = {});

}  // namespace clgate
