#include "gate/supervise/private_caches.hpp"

#include <fmt/format.h>

namespace clgate {

std::string PrivateCaches::trouble() const {
  if (folder_.path().empty()) return "no folder for compiler caches can be written; point TMPDIR at one";
  const std::string what = troubleWith(folder_.path(), true);
  return what.empty() ? ""
                      : fmt::format("the folder for compiler caches in {} {}",
                                    folder_.path().parent_path().string(), what);
}

Environment PrivateCaches::environment() const {
  if (folder_.path().empty()) return {};
  Environment variables;
  for (const char* variable :
       {"XDG_CACHE_HOME", "CUDA_CACHE_PATH", "POCL_CACHE_DIR", "NEO_CACHE_DIR", "MESA_SHADER_CACHE_DIR"}) {
    variables[variable] = folder_.path();
  }
  return variables;
}

}  // namespace clgate
