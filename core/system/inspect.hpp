// Looks at a machine that may be broken. Nothing here throws for a file that is missing or not permitted.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/system/files.hpp"

namespace clgate {

// An environment variable.
std::optional<std::string> variable(const std::string& name);
std::vector<std::string> variableNames();

// The place of a path under /sys, /dev, /proc, /run or /etc. CLGATE_SYSTEM_ROOT moves them to a prepared
// tree.
fs::path systemPath(const std::string& absolute);

// The start of a regular file, also of one in /proc or /sys, whose size says nothing.
std::optional<std::string> startOf(const fs::path& file, size_t mostBytes = 4096);
// The entries of a folder whose names match, sorted.
std::vector<fs::path> entriesOf(const fs::path& folder, const std::string& glob = "*");
bool isThere(const fs::path& path);

}  // namespace clgate
