#include "core/system/host.hpp"

#include <fmt/format.h>
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <optional>

#include "core/system/inspect.hpp"
#include "core/system/text.hpp"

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

// The folders of this process's control groups and their ancestors, in both versions. In a container only
// some of them are mounted.
std::vector<fs::path> groupFolders(const std::string& controller, const fs::path& root = "/") {
  std::vector<fs::path> folders;
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string id, controllers, group; std::getline(groups, id, ':') &&
                                           std::getline(groups, controllers, ':') &&
                                           std::getline(groups, group);) {
    if (!controllers.empty() && std::ranges::count(splitAt(controllers, ','), controller) == 0) continue;
    for (fs::path above = group;; above = above.parent_path()) {
      folders.push_back(root / "sys/fs/cgroup" / controllers / above.relative_path());
      if (!above.has_relative_path()) break;
    }
  }
  return folders;
}

enum class Held { ignored, subtracted };

uint64_t withinLimits(uint64_t bytes, Held held) {
  rlimit addressSpace{};
  if (getrlimit(RLIMIT_AS, &addressSpace) == 0) bytes = std::min<uint64_t>(bytes, addressSpace.rlim_cur);
  for (const fs::path& folder : groupFolders("memory")) {
    // The page cache gives way, so it does not count as held.
    for (const auto& [limitFile, heldKey] :
         {std::pair("memory.max", "anon"), std::pair("memory.limit_in_bytes", "total_rss")}) {
      uint64_t limit = 0;
      if (!(std::ifstream(folder / limitFile) >> limit)) continue;
      if (held == Held::subtracted)
        limit -= std::min(limit, numberAfter(heldKey, folder / "memory.stat").value_or(0));
      bytes = std::min(bytes, limit);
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
  const auto kibibytes = numberAfter("MemAvailable:", systemPath("/proc/meminfo"));
  return withinLimits(kibibytes ? *kibibytes << 10 : installedHostBytes(), Held::subtracted);
}

std::vector<int> allowedCores() {
  cpu_set_t allowed{};
  sched_getaffinity(0, sizeof allowed, &allowed);
  std::vector<int> cores;
  for (int core = 0; core < CPU_SETSIZE; ++core) {
    if (CPU_ISSET(core, &allowed)) cores.push_back(core);
  }
  return cores;
}

unsigned usableCores(const std::string& root) {
  const int64_t allowed = std::ssize(allowedCores());
  int64_t cores = allowed > 0 ? allowed : sysconf(_SC_NPROCESSORS_ONLN);
  for (const fs::path& folder : groupFolders("cpu", root)) {
    int64_t quota = 0;
    int64_t period = 0;
    std::ifstream(folder / "cpu.max") >> quota >> period;
    std::ifstream(folder / "cpu.cfs_quota_us") >> quota;
    std::ifstream(folder / "cpu.cfs_period_us") >> period;
    if (quota > 0 && period > 0) cores = std::min(cores, (quota + period - 1) / period);
  }
  return cores;
}

std::string hostProcessor() {
  std::ifstream info("/proc/cpuinfo");
  std::string maker;
  for (std::string key, value; std::getline(info >> std::ws, key, ':') && std::getline(info, value);) {
    if (key.starts_with("model name")) return value.erase(0, value.find_first_not_of(' '));
    if (key.starts_with("CPU implementer")) maker = value;
    if (key.starts_with("CPU part")) return fmt::format("implementer{}, part{}", maker, value);
  }
  return "";
}

}  // namespace clgate
