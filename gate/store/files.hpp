// What every stored run needs: whole files, and a time stamp.
#pragma once

#include "core/system/files.hpp"

namespace clgate {

// An output folder, with its parents. False where it was there already.
bool createFolder(const fs::path& folder);

// Now, in UTC, as strftime writes it.
std::string utcNow(const char* format = "%FT%TZ");

}  // namespace clgate
