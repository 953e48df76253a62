#pragma once

#include <map>
#include <string_view>

namespace clgate {

// The files that clgate_embed() built into this program, by name.
const std::map<std::string_view, std::string_view>& embeddedFiles();

}  // namespace clgate
