#include "gate/supervise/private_caches.hpp"

#include <fmt/format.h>

#include "gate/vendors/vendors.hpp"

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
  Environment variables{{"XDG_CACHE_HOME", folder_.path()}};
  for (const Vendor& vendor : vendors()) {
    if (vendor.cache) variables[vendor.cache->variable] = folder_.path();
  }
  return variables;
}

}  // namespace clgate
