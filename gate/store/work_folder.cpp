#include "gate/store/work_folder.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>

#include <cstring>

#include "gate/vendors/vendors.hpp"

namespace clgate {
namespace {

// About what one build writes, and what all the builds of a tier write.
constexpr size_t kTestWriteBytes = 256 << 10;
constexpr uintmax_t kAmpleBytes = uintmax_t{1} << 30;
constexpr const char* kWorkFolderPrefix = "clgate-";
// The clgate that uses a folder holds a lock on this file in it. The lock is on a file, as NFS does not share
// the lock on a folder.
constexpr const char* kOwnerMarker = ".clgate-scratch";

// Writes a file that has no name, and gives errno. Only a real write runs into quotas, and into what even
// root may not do.
int tryWriting(const fs::path& folder) {
  Descriptor file(open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0600));
  if (file.get() < 0 && (errno == EOPNOTSUPP || errno == EISDIR)) {
    std::string pattern = folder / ".clgate-XXXXXX";
    file = Descriptor(mkostemp(pattern.data(), O_CLOEXEC));
    if (file.get() >= 0) unlink(pattern.c_str());
  }
  if (file.get() < 0) return errno;
  const std::string bytes(kTestWriteBytes, 'x');
  for (size_t done = 0; done < bytes.size();) {
    const ssize_t written = write(file.get(), bytes.data(), bytes.size() - done);
    if (written < 0) return errno;
    done += written;
  }
  return 0;
}

std::vector<fs::path> possibleParents() {
  std::vector<fs::path> parents;
  const auto addVariable = [&](const char* variable, const char* below = "") {
    const char* value = std::getenv(variable);
    if (value != nullptr && *value == '/') parents.push_back(fs::path(value) / below);
  };
  for (const char* variable : {"XDG_CACHE_HOME", "TMPDIR"}) addVariable(variable);
  parents.insert(parents.end(), {"/var/tmp", "/tmp"});
  for (const Vendor& vendor : vendors()) {
    if (vendor.cache && vendor.cache->mayHoldWorkFolder) addVariable(vendor.cache->variable);
  }
  addVariable("HOME", ".cache");
  return parents;
}

void removeAbandoned(const fs::path& parent) {
  std::error_code ignored;
  for (fs::directory_iterator it(parent, ignored); it != fs::directory_iterator(); it.increment(ignored)) {
    const fs::path& folder = it->path();
    struct stat facts {};
    if (!folder.filename().string().starts_with(kWorkFolderPrefix) || lstat(folder.c_str(), &facts) != 0 ||
        !S_ISDIR(facts.st_mode) || facts.st_uid != geteuid()) {
      continue;
    }
    const Descriptor marker(open((folder / kOwnerMarker).c_str(), O_RDWR | O_NOFOLLOW | O_CLOEXEC));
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

WorkFolder::WorkFolder() {
  const auto parents = possibleParents();
  std::ranges::for_each(parents, removeAbandoned);
  for (const uintmax_t room : {kAmpleBytes, uintmax_t{0}}) {
    if (std::ranges::any_of(parents, [&](const fs::path& parent) { return createIn(parent, room); })) return;
  }
}

WorkFolder::~WorkFolder() {
  folder_.reset();
  // This fails, as it should, where others have put something there.
  std::error_code ignored;
  if (!madeParent_.empty()) fs::remove(madeParent_, ignored);
}

bool WorkFolder::createIn(const fs::path& parent, uintmax_t leastRoom) {
  std::error_code error;
  if (fs::create_directories(parent, error)) madeParent_ = parent;
  if (!troubleWith(parent, true).empty() || fs::space(parent, error).available < leastRoom) return false;
  try {
    folder_.emplace(kWorkFolderPrefix, parent);
  } catch (const std::runtime_error&) {
    return false;
  }
  // The marker gets its name once it is locked, so that no other clgate takes the folder for abandoned.
  lock_ = Descriptor(open((path() / "new").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  if (flock(lock_.get(), LOCK_EX) == 0) fs::rename(path() / "new", path() / kOwnerMarker, error);
  return true;
}

}  // namespace clgate
