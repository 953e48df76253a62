// Whole files. Every error is thrown with the path and the cause.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace clgate {

namespace fs = std::filesystem;

inline constexpr fs::perms kAnyone{0666};
inline constexpr fs::perms kOwnerAlone{0600};

std::string readFile(const fs::path& file, size_t mostMegabytes);

// A reader sees the old file or the new one, never a part, even after a power cut.
// `readers` is narrowed by the umask.
void writeAtomically(const fs::path& file, std::string_view bytes, fs::perms readers = kAnyone);

}  // namespace clgate
