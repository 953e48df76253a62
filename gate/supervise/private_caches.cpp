#include "gate/supervise/private_caches.hpp"

#include <cstdlib>

#include "gate/report/log.hpp"

namespace clgate {

// Beside the real caches, as drivers load code from there and a temporary folder may forbid that.
PrivateCaches::PrivateCaches() {
  const char* cacheHome = std::getenv("XDG_CACHE_HOME");
  const char* home = std::getenv("HOME");
  fs::path parent = home == nullptr ? "/tmp" : fs::path(home) / ".cache";
  if (cacheHome != nullptr && *cacheHome == '/') parent = cacheHome;
  std::error_code seenByMkdtemp;
  fs::create_directories(parent, seenByMkdtemp);
  std::string pattern = parent / "clgate-XXXXXX";
  if (mkdtemp(pattern.data()) != nullptr) {
    folder_ = pattern;
  } else {
    logLine("cannot write in " + parent.string() + ", so the drivers keep their usual caches");
  }
}

PrivateCaches::~PrivateCaches() {
  std::error_code ignored;
  if (!folder_.empty()) fs::remove_all(folder_, ignored);
}

Environment PrivateCaches::environment() const {
  if (folder_.empty()) return {};
  Environment variables;
  for (const char* variable :
       {"XDG_CACHE_HOME", "CUDA_CACHE_PATH", "POCL_CACHE_DIR", "NEO_CACHE_DIR", "MESA_SHADER_CACHE_DIR"}) {
    variables[variable] = folder_;
  }
  return variables;
}

}  // namespace clgate
