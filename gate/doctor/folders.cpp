#include "gate/doctor/folders.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <cstring>

#include "gate/doctor/system.hpp"
#include "records/text.hpp"

namespace clgate::doctor {
namespace {

// About what one build writes.
constexpr size_t kTrialBytes = 256 << 10;

struct Cache {
  const char* owner;
  const char* driverGlob;
  const char* variable;
  // Where it is without the variable: under the home folder if it starts with a dot, else under the cache
  // home.
  const char* usualPlace;
  bool holdsLoadedCode = false;
};

constexpr std::array kCaches{Cache{"PoCL", "*pocl*", "POCL_CACHE_DIR", "pocl/kcache", true},
                             Cache{"NVIDIA", "*nvidia*", "CUDA_CACHE_PATH", ".nv/ComputeCache"},
                             Cache{"Intel", "*igdrcl*", "NEO_CACHE_DIR", "neo_compiler_cache"},
                             Cache{"AMD", "*amdocl*", "AMD_COMGR_CACHE_DIR", "comgr"},
                             Cache{"Mesa", "*mesa*", "MESA_SHADER_CACHE_DIR", "mesa_shader_cache"},
                             Cache{"Mesa", "*rusticl*", "MESA_SHADER_CACHE_DIR", "mesa_shader_cache"}};

fs::path folderIn(const char* name, const fs::path& otherwise) {
  const std::string value = variable(name).value_or("");
  return value.empty() ? otherwise : fs::path(value);
}

fs::path placeOf(const Cache& cache) {
  const fs::path home = folderIn("HOME", "/tmp");
  const fs::path parent = *cache.usualPlace == '.' ? home : folderIn("XDG_CACHE_HOME", home / ".cache");
  return folderIn(cache.variable, parent / cache.usualPlace);
}

// Writes a file that has no name, and gives errno. Only that sees quotas, and what root may not do.
int tryWriting(const fs::path& folder) {
  Descriptor file(open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0600));
  if (file.get() < 0 && (errno == EOPNOTSUPP || errno == EISDIR)) {
    std::string pattern = folder / ".clgate-XXXXXX";
    file = Descriptor(mkostemp(pattern.data(), O_CLOEXEC));
    if (file.get() >= 0) unlink(pattern.c_str());
  }
  if (file.get() < 0) return errno;
  const std::string bytes(kTrialBytes, 'x');
  for (size_t done = 0; done < bytes.size();) {
    const ssize_t written = write(file.get(), bytes.data(), bytes.size() - done);
    if (written < 0) return errno;
    done += written;
  }
  return 0;
}

// Drivers make their caches, so the nearest folder that is there decides.
fs::path nearestExisting(const fs::path& folder) {
  std::error_code error;
  fs::path place = fs::absolute(folder, error);
  while (!isThere(place) && place.has_relative_path()) place = place.parent_path();
  return place;
}

// "is full", or nothing.
std::string troubleWith(const fs::path& folder, bool holdsLoadedCode) {
  const int error = tryWriting(folder);
  if (error == ENOSPC || error == EDQUOT) return fmt::format("is full ({})", std::strerror(error));
  if (error == EROFS || error == EACCES || error == EPERM)
    return fmt::format("is read-only ({})", std::strerror(error));
  if (error != 0) return fmt::format("cannot be written ({})", std::strerror(error));
  struct statvfs mount {};
  const bool forbidsCode = statvfs(folder.c_str(), &mount) == 0 && (mount.f_flag & ST_NOEXEC) != 0;
  return holdsLoadedCode && forbidsCode ? "is mounted noexec" : "";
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
  for (const fs::path& parent : {temporary, fs::path("/tmp"), folderIn("HOME", "/var/tmp")}) {
    std::string pattern = parent / "clgate-doctor-XXXXXX";
    if (!troubleWith(parent, true).empty() || mkdtemp(pattern.data()) == nullptr) continue;
    scratch_ = pattern;
    break;
  }
  for (const Cache& cache : kCaches) {
    const fs::path place = placeOf(cache);
    const std::string trouble = troubleWith(nearestExisting(place), cache.holdsLoadedCode);
    if (!trouble.empty()) {
      troubles_.push_back({cache.driverGlob, folderClue(fmt::format("{}'s compiler cache", cache.owner),
                                                        place, trouble, cache.variable)});
    } else if (!scratch_.empty()) {
      environment_[cache.variable] = scratch_;
    }
  }
  if (troubles_.empty() && !scratch_.empty()) environment_["XDG_CACHE_HOME"] = scratch_;
  if (const std::string trouble = troubleWith(temporary, false); !trouble.empty())
    troubles_.push_back({"*", folderClue("the temporary folder", temporary, trouble, "TMPDIR")});
}

Folders::~Folders() {
  std::error_code ignored;
  if (!scratch_.empty()) fs::remove_all(scratch_, ignored);
}

Clues Folders::troublesOf(const std::string& identity) const {
  Clues clues;
  for (const Trouble& trouble : troubles_) {
    if (globMatchesAnyCase(trouble.driverGlob, identity)) clues.push_back(trouble.clue);
  }
  return clues;
}

}  // namespace clgate::doctor
