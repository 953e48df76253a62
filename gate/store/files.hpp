// What every stored run needs: whole files, and a time stamp.
#pragma once

#include "core/system/files.hpp"

namespace clgate {

// Now, in UTC, as strftime writes it.
std::string utcNow(const char* format = "%FT%TZ");

}  // namespace clgate
