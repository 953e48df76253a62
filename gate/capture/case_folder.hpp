// The folder of one capture. It is made under a hidden name, and gets its own only once it is complete.
#pragma once

#include "core/casefile/kernel_case.hpp"
#include "core/system/scratch_folder.hpp"

namespace clgate::capture {

class CaseFolder {
 public:
  // It will be `parent`/`name`. Throws where that is taken, or cannot be written.
  CaseFolder(const fs::path& parent, const std::string& name);
  ~CaseFolder();
  CaseFolder(const CaseFolder&) = delete;
  CaseFolder& operator=(const CaseFolder&) = delete;

  fs::path path() const { return holder_->path() / "cases"; }
  // For what is needed only during the capture.
  fs::path scratch() const { return holder_->path(); }
  const fs::path& finalPath() const { return final_; }

  // Leaves the programs and the data.
  void removeCases() const;
  // Removes the files that none of its cases names, and moves it into place. Gives its size in bytes.
  uint64_t complete();

 private:
  fs::path final_;
  bool hasMadeParent_;
  std::optional<ScratchFolder> holder_;
};

}  // namespace clgate::capture
