#include "gate/fleet/inputs.hpp"

#include <fmt/format.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "core/records/json.hpp"
#include "core/system/text.hpp"
#include "gate/fleet/outline.hpp"
#include "gate/store/run_file.hpp"

namespace clgate::fleet {
namespace {

constexpr size_t kMostOtherMegabytes = 64;

// True also for a link that leads nowhere.
bool hasEntry(const fs::path& path) {
  std::error_code absent;
  return fs::exists(fs::symlink_status(path, absent));
}

bool isMergedReport(const fs::path& file) {
  return globMatches("@(@(fleet|history).@(json|html))", file.filename());
}

bool holdsRun(const fs::path& folder) { return hasEntry(runFileOf(folder / kRunFile)); }

// What an earlier `fleet --out` or `history --out` made. A folder that holds more may hold runs, and must not
// be passed over.
bool holdsOnlyMergedReports(const fs::path& folder) {
  std::error_code unreadable;
  const std::vector<fs::path> files(fs::directory_iterator(folder, unreadable), {});
  return !unreadable && !files.empty() && std::ranges::all_of(files, isMergedReport);
}

// One that is damaged may be one too.
bool mayBeRun(const fs::path& file) try {
  if (file.extension() != ".json") return true;
  const Json json = parseJsonOrDiscard(readFile(file, kMostOtherMegabytes));
  return json.is_discarded() || json.contains("verdict");
} catch (const std::runtime_error&) {
  return true;
}

// In a folder of runs, every subfolder stands for a run, even if it is empty. In a run's own folder, only a
// subfolder that holds a run.json does, and another JSON file that has a verdict.
std::set<std::string> runFilesIn(const fs::path& folder) {
  const bool isRun = holdsRun(folder);
  std::set<std::string> files;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    const fs::path& path = entry.path();
    const std::string filename = path.filename();
    if (filename.starts_with('.') || isMergedReport(path)) continue;
    std::error_code dangling;
    if (entry.is_directory(dangling) || dangling) {
      if (holdsRun(path) || (!isRun && !holdsOnlyMergedReports(path))) files.insert(path / kRunFile);
    } else if (filename.ends_with(".json") || filename.ends_with(".json.gz")) {
      if (!isRun || (path != runFileOf(folder) && mayBeRun(path))) files.insert(path);
    }
  }
  if (isRun || files.empty()) files.insert(folder / kRunFile);
  return files;
}

}  // namespace

std::vector<std::string> readList(const std::string& file) {
  std::ifstream stream(file);
  std::vector<std::string> entries;
  for (std::string line; std::getline(stream, line);) {
    if (line.find('\0') != std::string::npos)
      throw std::runtime_error(file + " is not UTF-8 text; save it as that");
    if (line.starts_with("\xef\xbb\xbf")) line.erase(0, 3);
    line.erase(line.find_last_not_of(" \t\r") + 1);
    line.erase(0, line.find_first_not_of(" \t"));
    if (!line.empty() && !line.starts_with('#')) entries.push_back(line);
  }
  if (!stream.eof()) throw std::system_error(errno, std::generic_category(), "cannot read " + file);
  if (entries.empty()) throw std::runtime_error(file + " lists nothing");
  return entries;
}

std::vector<std::string> readHosts(const std::string& file) {
  std::vector<std::string> hosts = readList(file);
  for (std::string& host : hosts) {
    host.erase(std::min(host.find(" #"), std::min(host.find("\t#"), host.size())));
    host.erase(host.find_last_not_of(" \t") + 1);
    if (host.find_first_of(" \t\r,[") == std::string::npos) continue;
    throw std::runtime_error(fmt::format("{}: \"{}\" is not one host's name; write each on a line of its own",
                                         file, firstLine(oneLine(host), 80)));
  }
  return hosts;
}

std::vector<std::string> findRunFiles(const std::vector<std::string>& places) {
  std::vector<std::string> files;
  std::set<std::string> seen;
  for (const std::string& place : places) {
    std::error_code absent;
    for (const std::string& file : fs::is_directory(place, absent) ? runFilesIn(place) : std::set{place}) {
      // Only the folder is resolved, so that the same run under two spellings counts once.
      const fs::path path = fs::absolute(runFileOf(file));
      const fs::path folder = fs::weakly_canonical(path.parent_path(), absent);
      if (seen.insert(absent ? path : folder / path.filename()).second) files.push_back(file);
    }
  }
  return files;
}

Fleet mergeRuns(const std::vector<std::string>& files, const Demands& demands) {
  Merger merger(demands);
  readOutlines(files, std::bind_front(&Merger::add, &merger),
               std::bind_front(&Merger::addUnreadable, &merger));
  return std::move(merger).conclude();
}

}  // namespace clgate::fleet
