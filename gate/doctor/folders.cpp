#include "gate/doctor/folders.hpp"

#include <fmt/format.h>

#include "core/system/text.hpp"
#include "gate/doctor/system.hpp"
#include "gate/vendors/vendors.hpp"

namespace clgate::doctor {
namespace {

fs::path folderIn(const char* name, const fs::path& otherwise) {
  const std::string value = variable(name).value_or("");
  return value.empty() ? otherwise : fs::path(value);
}

fs::path placeOf(const Vendor::CompilerCache& cache) {
  const fs::path home = folderIn("HOME", "/tmp");
  const fs::path parent = *cache.usualPlace == '.' ? home : folderIn("XDG_CACHE_HOME", home / ".cache");
  return folderIn(cache.variable, parent / cache.usualPlace);
}

// Drivers make their caches, so the nearest folder that is there decides.
fs::path nearestExisting(const fs::path& folder) {
  std::error_code error;
  fs::path place = fs::absolute(folder, error);
  while (!isThere(place) && place.has_relative_path()) place = place.parent_path();
  return place;
}

Clue folderClue(const std::string& what, const fs::path& folder, const std::string& trouble,
                const char* mover) {
  return {fmt::format("{} {} {}", what, folder.string(), trouble),
          "builds that need this folder fail, or are never cached",
          fmt::format("mend that folder, or point {} at one that has room and may be written", mover)};
}

}  // namespace

Folders::Folders() {
  const fs::path temporary = folderIn("TMPDIR", "/tmp");
  const fs::path scratch = scratch_.path();
  for (const Vendor& vendor : vendors()) {
    if (!vendor.cache) continue;
    const Vendor::CompilerCache& cache = *vendor.cache;
    const fs::path place = placeOf(cache);
    const std::string trouble = troubleWith(nearestExisting(place), cache.holdsLoadedCode);
    if (!trouble.empty()) {
      const Clue clue =
          folderClue(fmt::format("{}'s compiler cache", vendor.name), place, trouble, cache.variable);
      for (const std::string& glob : cache.driverGlobs) troubles_.push_back({glob, clue});
    } else if (!scratch.empty()) {
      environment_[cache.variable] = scratch;
    }
  }
  if (troubles_.empty() && !scratch.empty()) environment_["XDG_CACHE_HOME"] = scratch;
  if (const std::string trouble = troubleWith(temporary, false); !trouble.empty())
    troubles_.push_back({"*", folderClue("the temporary folder", temporary, trouble, "TMPDIR")});
}

Clues Folders::troublesOf(const std::string& identity) const {
  Clues clues;
  for (const Trouble& trouble : troubles_) {
    if (globMatchesAnyCase(trouble.driverGlob, identity)) clues.push_back(trouble.clue);
  }
  return clues;
}

}  // namespace clgate::doctor
