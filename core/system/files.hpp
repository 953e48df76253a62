// Whole files. Every error is thrown with the path and the cause.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace clgate {

namespace fs = std::filesystem;

std::string readFile(const fs::path& file, size_t mostMegabytes);

// A reader sees the old file or the new one, never a part, even after a power cut.
void writeAtomically(const fs::path& file, std::string_view bytes);

}  // namespace clgate
