#pragma once

#include "gate/store/files.hpp"
#include "records/run_record.hpp"

namespace clgate {

inline constexpr const char* kRunFile = "run.json";

// `place` is an output folder or its run.json. Throws with the cause where it holds no readable run.
RunRecord loadRun(const fs::path& place);

// Also refuses a run that is not finished.
RunRecord loadBaseline(const fs::path& place);

// Throws where writing a run into `out` would put it in the baseline's place.
void checkIsNotBaseline(const fs::path& out, const fs::path& baseline);

std::string runText(const RunRecord& run);

}  // namespace clgate
