#include "gate/store/scratch_folder.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>

#include <cstring>

namespace clgate {
namespace {

// About what one build writes, and what a tier's builds do.
constexpr size_t kTrialBytes = 256 << 10;
constexpr uintmax_t kAmpleBytes = uintmax_t{1} << 30;
constexpr std::string_view kScratchPrefix = "clgate-";
// Its owner holds a lock on it. A file, as NFS does not share the lock on a folder.
constexpr const char* kScratchMarker = ".clgate-scratch";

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

std::vector<fs::path> scratchParents() {
  std::vector<fs::path> parents;
  const auto addVariable = [&](const char* variable, const char* below = "") {
    const char* value = std::getenv(variable);
    if (value != nullptr && *value == '/') parents.push_back(fs::path(value) / below);
  };
  for (const char* variable : {"XDG_CACHE_HOME", "TMPDIR"}) addVariable(variable);
  parents.insert(parents.end(), {"/var/tmp", "/tmp"});
  for (const char* variable : {"POCL_CACHE_DIR", "CUDA_CACHE_PATH"}) addVariable(variable);
  addVariable("HOME", ".cache");
  return parents;
}

void removeAbandoned(const fs::path& parent) {
  std::error_code ignored;
  for (fs::directory_iterator it(parent, ignored); it != fs::directory_iterator(); it.increment(ignored)) {
    const fs::path& folder = it->path();
    struct stat facts {};
    if (!folder.filename().string().starts_with(kScratchPrefix) || lstat(folder.c_str(), &facts) != 0 ||
        !S_ISDIR(facts.st_mode) || facts.st_uid != geteuid()) {
      continue;
    }
    const Descriptor marker(open((folder / kScratchMarker).c_str(), O_RDWR | O_NOFOLLOW | O_CLOEXEC));
    if (flock(marker.get(), LOCK_EX | LOCK_NB) == 0) fs::remove_all(folder, ignored);
  }
}

}  // namespace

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

ScratchFolder::ScratchFolder() {
  const auto parents = scratchParents();
  std::ranges::for_each(parents, removeAbandoned);
  for (const uintmax_t room : {kAmpleBytes, uintmax_t{0}}) {
    if (std::ranges::any_of(parents, [&](const fs::path& parent) { return createIn(parent, room); })) return;
  }
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  if (!path_.empty()) fs::remove_all(path_, ignored);
  // Only while it is empty.
  if (!madeParent_.empty()) fs::remove(madeParent_, ignored);
}

bool ScratchFolder::createIn(const fs::path& parent, uintmax_t leastRoom) {
  std::error_code error;
  if (fs::create_directories(parent, error)) madeParent_ = parent;
  std::string pattern = parent / fmt::format("{}XXXXXX", kScratchPrefix);
  if (!troubleWith(parent, true).empty() || fs::space(parent, error).available < leastRoom ||
      mkdtemp(pattern.data()) == nullptr)
    return false;
  path_ = pattern;
  // It gets its name once it is locked, so that no other clgate takes it for abandoned.
  lock_ = Descriptor(open((path_ / "new").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  if (flock(lock_.get(), LOCK_EX) == 0) fs::rename(path_ / "new", path_ / kScratchMarker, error);
  return true;
}

}  // namespace clgate
