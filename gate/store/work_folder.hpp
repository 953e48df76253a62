#pragma once

#include <optional>

#include "core/system/descriptor.hpp"
#include "core/system/scratch_folder.hpp"

namespace clgate {

// Why a driver cannot build in this folder, such as "is full". Empty where it can.
std::string troubleWith(const fs::path& folder, bool holdsLoadedCode);

// A scratch folder in which drivers can build. It lies in a temporary folder that has room and that code can
// be loaded from, and only as a last resort under the home folder, which may have a quota. If this clgate is
// killed, the next one that needs a work folder removes it.
class WorkFolder {
 public:
  WorkFolder();
  ~WorkFolder();
  WorkFolder(const WorkFolder&) = delete;
  WorkFolder& operator=(const WorkFolder&) = delete;

  // Empty where no place would do.
  fs::path path() const { return folder_ ? folder_->path() : fs::path(); }

 private:
  bool createIn(const fs::path& parent, uintmax_t leastRoom);

  std::optional<ScratchFolder> folder_;
  fs::path madeParent_;
  Descriptor lock_;
};

}  // namespace clgate
