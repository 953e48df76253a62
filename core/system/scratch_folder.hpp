#pragma once

#include "core/system/files.hpp"

namespace clgate {

// A new folder that only its owner can read. It is removed, with all that it holds, by the destructor.
class ScratchFolder {
 public:
  // Its name is the prefix and six random characters. Throws std::runtime_error where it cannot be made.
  explicit ScratchFolder(const std::string& prefix, const fs::path& parent = fs::temp_directory_path());
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

}  // namespace clgate
