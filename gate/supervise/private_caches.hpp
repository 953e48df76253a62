#pragma once

#include "core/system/process.hpp"
#include "gate/store/work_folder.hpp"

namespace clgate {

// An empty folder for the drivers' compiler caches, removed afterwards. SPIR-V and binaries cannot be salted
// as source is, and a run's programs would crowd out the applications' own.
class PrivateCaches {
 public:
  Environment environment() const;
  // "the folder for compiler caches, /tmp/clgate-x, is full", or nothing.
  std::string trouble() const;

 private:
  WorkFolder folder_;
};

}  // namespace clgate
