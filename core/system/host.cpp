#include "core/system/host.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <optional>

namespace clgate {
namespace {

// The number after `key` in a file of such lines.
std::optional<uint64_t> numberAfter(const std::string& key, const std::filesystem::path& file) {
  std::ifstream lines(file);
  uint64_t number = 0;
  for (std::string word; lines >> word;) {
    if (word == key && lines >> number) return number;
  }
  return std::nullopt;
}

struct GroupLayout {
  const char* mount;
  const char* limitFile;
  // In memory.stat. The page cache gives way, so it does not count as held.
  const char* heldKey;
};

enum class Held { ignored, subtracted };

// The tightest limit of a control group and its ancestors. In a container only some of them are mounted.
uint64_t groupLimit(const GroupLayout& layout, std::filesystem::path group, Held held) {
  uint64_t tightest = UINT64_MAX;
  for (;; group = group.parent_path()) {
    const std::filesystem::path folder = layout.mount + group.string();
    if (uint64_t limit = 0; std::ifstream(folder / layout.limitFile) >> limit) {
      if (held == Held::subtracted)
        limit -= std::min(limit, numberAfter(layout.heldKey, folder / "memory.stat").value_or(0));
      tightest = std::min(tightest, limit);
    }
    if (!group.has_relative_path()) return tightest;
  }
}

uint64_t withinLimits(uint64_t bytes, Held held) {
  rlimit addressSpace{};
  if (getrlimit(RLIMIT_AS, &addressSpace) == 0) bytes = std::min<uint64_t>(bytes, addressSpace.rlim_cur);
  std::ifstream groups("/proc/self/cgroup");
  for (std::string id, controllers, group; std::getline(groups, id, ':') &&
                                           std::getline(groups, controllers, ':') &&
                                           std::getline(groups, group);) {
    if (controllers.empty())
      bytes = std::min(bytes, groupLimit({"/sys/fs/cgroup", "memory.max", "anon"}, group, held));
    if (controllers == "memory") {
      bytes = std::min(
          bytes, groupLimit({"/sys/fs/cgroup/memory", "memory.limit_in_bytes", "total_rss"}, group, held));
    }
  }
  return bytes;
}

}  // namespace

uint64_t installedHostBytes() {
  return static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
}

uint64_t usableHostBytes() { return withinLimits(installedHostBytes(), Held::ignored); }

uint64_t freeHostBytes() {
  const char* preparedTree = std::getenv("CLGATE_SYSTEM_ROOT");
  const auto kibibytes = numberAfter(
      "MemAvailable:", std::string(preparedTree == nullptr ? "" : preparedTree) + "/proc/meminfo");
  return withinLimits(kibibytes ? *kibibytes << 10 : installedHostBytes(), Held::subtracted);
}

std::string hostProcessor() {
  std::ifstream info("/proc/cpuinfo");
  for (std::string key, value; std::getline(info >> std::ws, key, ':') && std::getline(info, value);) {
    if (key.starts_with("model name")) return value.erase(0, value.find_first_not_of(' '));
  }
  return "";
}

}  // namespace clgate
