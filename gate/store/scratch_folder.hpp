#pragma once

#include <vector>

#include "gate/store/descriptor.hpp"
#include "gate/store/files.hpp"

namespace clgate {

// "is full", or nothing where a driver can build in this folder.
std::string troubleWith(const fs::path& folder, bool holdsLoadedCode);

// A folder that only its owner can read, and that is removed afterwards: by the next clgate that needs one,
// should this one be killed. It is in a temporary folder with room that code can be loaded from, and only as
// a last resort under the home folder, which may have a quota.
class ScratchFolder {
 public:
  ScratchFolder();
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  // Empty where no place would do.
  const fs::path& path() const { return path_; }

 private:
  bool createIn(const fs::path& parent, uintmax_t leastRoom);

  fs::path path_;
  fs::path madeParent_;
  Descriptor lock_;
};

}  // namespace clgate
