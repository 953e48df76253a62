// What the doctor reads of the machine. Nothing here throws for a file that is missing or not permitted.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "gate/store/files.hpp"

namespace clgate::doctor {

std::optional<std::string> variable(const std::string& name);
// `NAME="value"`.
std::string assignment(const std::string& name);

// The place of a path under /sys, /dev, /proc, /run or /etc. CLGATE_SYSTEM_ROOT moves them to a prepared
// tree.
fs::path systemPath(const std::string& absolute);

// The start of a regular file, also of one in /proc or /sys, whose size says nothing.
std::optional<std::string> startOf(const fs::path& file, size_t mostBytes = 4096);
// The entries of a folder whose names match, sorted.
std::vector<fs::path> entriesOf(const fs::path& folder, const std::string& glob);
bool isThere(const fs::path& path);

bool inContainer();

std::string trimmed(std::string_view text);
std::vector<std::string> piecesOf(const std::string& text, char separator);
bool contains(std::string_view text, std::string_view part);
// In quotes, with line ends and control characters escaped.
std::string inQuotes(const std::string& text);

}  // namespace clgate::doctor
