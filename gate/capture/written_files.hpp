// The files that an application has written, which a gate that runs it again must not write over.
#pragma once

#include <vector>

#include "core/system/files.hpp"

namespace clgate::capture {

// Those below `folder` that have changed since then, by their paths in it. `ours` is passed over. In a large
// tree, only the upper levels are searched.
std::vector<std::string> filesWrittenIn(const fs::path& folder, fs::file_time_type since,
                                        const fs::path& ours);

// An argument such as "/data/out" or "--log=../log" that names a place outside the working folder, and in
// which something has changed since then. Empty where there is none.
std::string writtenArgument(const std::vector<std::string>& command, fs::file_time_type since,
                            const fs::path& ours);

}  // namespace clgate::capture
