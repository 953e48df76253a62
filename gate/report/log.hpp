// The full log in the output folder.
#pragma once

#include <string_view>

#include "gate/store/files.hpp"

namespace clgate {

void openLog(const fs::path& file);
// Does nothing before openLog().
void logLine(std::string_view text);
// Throws where a line could not be written.
void checkLog();

// For what may hold a user's source or options. Only the owner can read the file, which the first line makes.
void placePrivateLog(const fs::path& file);
void logPrivately(std::string_view text);

}  // namespace clgate
