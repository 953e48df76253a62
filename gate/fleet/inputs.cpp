#include "gate/fleet/inputs.hpp"

#include <fmt/format.h>

#include <deque>
#include <fstream>
#include <future>
#include <thread>

#include "core/system/text.hpp"
#include "gate/fleet/reports.hpp"
#include "gate/store/run_file.hpp"
#include "gate/supervise/interrupt.hpp"

namespace clgate::fleet {
namespace {

constexpr unsigned kMostReaders = 32;

// True also for a link that leads nowhere.
bool hasEntry(const fs::path& path) {
  std::error_code absent;
  return fs::exists(fs::symlink_status(path, absent));
}

// What an earlier `fleet --out` made. A folder that holds more may hold runs, and must not be passed over.
bool holdsOnlyFleetReports(const fs::path& folder) {
  std::error_code unreadable;
  return hasEntry(folder / kFleetFile) &&
         std::all_of(fs::directory_iterator(folder, unreadable), fs::directory_iterator{},
                     [](const fs::path& file) {
                       return file.filename() == kFleetFile || file.filename() == kFleetPage;
                     }) &&
         !unreadable;
}

// In a folder of runs, every subfolder stands for a run, even if it is empty. In a run's own folder, only a
// subfolder that holds a run.json does.
std::set<std::string> runFilesIn(const fs::path& folder) {
  const bool isRun = hasEntry(folder / kRunFile);
  std::set<std::string> files;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    const fs::path& path = entry.path();
    const std::string filename = path.filename();
    if (filename.starts_with('.') || filename == kFleetFile) continue;
    std::error_code dangling;
    if (entry.is_directory(dangling) || dangling) {
      if (hasEntry(path / kRunFile) || (!isRun && !holdsOnlyFleetReports(path)))
        files.insert(path / kRunFile);
    } else if (!isRun && filename.ends_with(".json")) {
      files.insert(path);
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
      const fs::path path = fs::absolute(file);
      const fs::path folder = fs::weakly_canonical(path.parent_path(), absent);
      if (seen.insert(absent ? path : folder / path.filename()).second) files.push_back(file);
    }
  }
  return files;
}

Fleet mergeRuns(const std::vector<std::string>& files, const Demands& demands) {
  // One more than the cores, which then have work while the oldest run is merged.
  const size_t readers = std::min(std::thread::hardware_concurrency(), kMostReaders) + 1;
  Merger merger(demands);
  std::deque<std::future<Outline>> reading;
  for (size_t merged = 0; merged < files.size(); ++merged) {
    if (wasInterrupted()) throw std::runtime_error("interrupted");
    while (reading.size() < std::min(readers, files.size() - merged))
      reading.push_back(std::async(std::launch::async, readOutline, files[merged + reading.size()]));
    std::optional<Outline> run;
    try {
      run = reading.front().get();
    } catch (const std::runtime_error& error) {
      merger.addUnreadable(files[merged], error.what());
    }
    reading.pop_front();
    if (run) merger.add(files[merged], *run);
  }
  return std::move(merger).conclude();
}

}  // namespace clgate::fleet
