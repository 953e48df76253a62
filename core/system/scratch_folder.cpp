#include "core/system/scratch_folder.hpp"

#include <cstdlib>

namespace clgate {

ScratchFolder::ScratchFolder(const std::string& prefix, const fs::path& parent) {
  std::string pattern = parent / (prefix + "XXXXXX");
  if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot make the folder " + pattern);
  path_ = pattern;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace clgate
