// The files that the library writes for clgate. Several processes may write them at once.
#pragma once

#include <optional>

#include "core/records/sightings.hpp"

namespace clgate::capture {

bool isWatched();
bool writesCases();

// A process notes each sighting once.
void note(const watch::Sighting& sighting);

// The folder that becomes the cases' own, and one for what is needed only meanwhile.
const fs::path& casesFolder();
fs::path scratchFolder(const std::string& name);

size_t launchesToKeep();
uint64_t mostStoredBytes();
// By all processes.
uint64_t storedBytes();

// Writes `<subfolder>/<digest><ending>` below the cases' folder, unless it is there. Throws past the limit.
fs::path store(const char* subfolder, const char* ending, std::string_view bytes);

// Gives the first `most` different names in a group a number from 0. Each goes to the first caller, in any
// process, that asks with that name.
std::optional<int> claim(const std::string& group, const std::string& name, size_t most);

}  // namespace clgate::capture
