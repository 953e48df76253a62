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

}  // namespace clgate
