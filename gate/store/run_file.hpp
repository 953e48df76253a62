#pragma once

#include "core/records/json.hpp"
#include "gate/store/files.hpp"

namespace clgate {

inline constexpr const char* kRunFile = "run.json";
inline constexpr size_t kMostRunMegabytes = 256;
inline constexpr size_t kMostRunDepth = 32;
inline constexpr size_t kMostRunKeys = 1000;

// The run.json of an output folder, or else `place` itself; with .gz, where only that is there.
fs::path runFileOf(const fs::path& place);

// Throws std::invalid_argument where the document is no run, or is in a newer format.
void checkRunFormat(const Json& json);

// `place` is an output folder or its run.json. Throws with the cause where it holds no readable run.
RunRecord loadRun(const fs::path& place);

// Also refuses a run that is not finished.
RunRecord loadBaseline(const fs::path& place);

bool holdsRunOf(const fs::path& folder, const fs::path& place);

// Throws where writing a run into `out` would put it in the baseline's place.
void checkIsNotBaseline(const fs::path& out, const fs::path& baseline);

std::string runText(const RunRecord& run);

}  // namespace clgate
