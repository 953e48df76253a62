#include "records/host.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

namespace clgate {
namespace {

// The tightest limit of a control group and its ancestors. In a container only some of them are mounted.
uint64_t groupLimit(const std::string& mount, std::filesystem::path group, const char* file) {
  uint64_t tightest = UINT64_MAX;
  for (;; group = group.parent_path()) {
    uint64_t limit = 0;
    if (std::ifstream(mount + group.string() + "/" + file) >> limit) tightest = std::min(tightest, limit);
    if (!group.has_relative_path()) return tightest;
  }
}

}  // namespace

uint64_t usableHostBytes() {
  uint64_t bytes = static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  rlimit addressSpace{};
  if (getrlimit(RLIMIT_AS, &addressSpace) == 0) bytes = std::min<uint64_t>(bytes, addressSpace.rlim_cur);
  std::ifstream groups("/proc/self/cgroup");
  for (std::string id, controllers, group; std::getline(groups, id, ':') &&
                                           std::getline(groups, controllers, ':') &&
                                           std::getline(groups, group);) {
    if (controllers.empty()) bytes = std::min(bytes, groupLimit("/sys/fs/cgroup", group, "memory.max"));
    if (controllers == "memory") {
      bytes = std::min(bytes, groupLimit("/sys/fs/cgroup/memory", group, "memory.limit_in_bytes"));
    }
  }
  return bytes;
}

std::string hostProcessor() {
  std::ifstream info("/proc/cpuinfo");
  for (std::string key, value; std::getline(info >> std::ws, key, ':') && std::getline(info, value);) {
    if (key.starts_with("model name")) return value.erase(0, value.find_first_not_of(' '));
  }
  return "";
}

}  // namespace clgate
