#pragma once

#include "gate/store/files.hpp"
#include "gate/supervise/suite_process.hpp"

namespace clgate {

// An empty folder for the drivers' compiler caches, removed afterwards. SPIR-V and binaries cannot be salted
// as source is, and a run's programs would crowd out the applications' own.
class PrivateCaches {
 public:
  PrivateCaches();
  ~PrivateCaches();
  PrivateCaches(const PrivateCaches&) = delete;
  PrivateCaches& operator=(const PrivateCaches&) = delete;

  Environment environment() const;

 private:
  fs::path folder_;
};

}  // namespace clgate
