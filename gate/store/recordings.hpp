// The outputs that users' cases recorded, which lie beside run.json. A `place` is a run's folder or its
// run.json.
#pragma once

#include "core/records/run_record.hpp"
#include "gate/store/files.hpp"

namespace clgate {

// As an absolute path; it need not exist.
fs::path recordingsOf(const fs::path& place);

// Throws, naming the file, where an output that the run refers to is not there.
void checkRecordings(const RunRecord& run, const fs::path& place);

// Gives `to` those of the run's outputs that `from` has.
void copyRecordings(const RunRecord& run, const fs::path& from, const fs::path& to);

// Removes the outputs that the run does not refer to.
void dropOtherRecordings(const RunRecord& run, const fs::path& place);

}  // namespace clgate
