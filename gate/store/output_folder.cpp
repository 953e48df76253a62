#include "gate/store/output_folder.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <fmt/ranges.h>
#include <iostream>
#include "core/system/text.hpp"
#include "gate/store/gzip.hpp"
#include "gate/store/recordings.hpp"
#include "gate/store/run_file.hpp"

namespace clgate {
namespace {

constexpr std::array kBesideRunFile{kJunitFile,   kReportFile, kSummaryFile,
                                    kMetricsFile, kLogFile,    kPrivateLogFile};

bool isTaken(const fs::path& path) { return fs::exists(fs::symlink_status(path)); }

fs::path createNewFolder(const fs::path& wanted) {
  fs::path folder = wanted;
  for (int attempt = 2; !createFolder(folder); ++attempt)
    folder = fmt::format("{}-{}", wanted.string(), attempt);
  return folder;
}

// Recorded outputs stay as they are: runs share them through hard links.
void compressFilesIn(const fs::path& archive) try {
  for (const fs::directory_entry& entry :
       std::vector<fs::directory_entry>(fs::directory_iterator(archive), {})) {
    if (fs::is_regular_file(entry.symlink_status()) && entry.path().extension() != kGzipEnding)
      compressFile(entry);
  }
} catch (const std::system_error& error) {
  // The run is whole and opens all the same.
  std::cerr << "the earlier run stays uncompressed: " << printable(error.what()) << "\n";
}

// These are left by a clgate that was killed as it wrote.
void removePartialFiles(const fs::path& folder) {
  const std::string ours =
      fmt::format("@({}|{}|+([0-9a-f]).bin)?(.+([0-9])).partial", kRunFile, fmt::join(kBesideRunFile, "|"));
  for (const fs::path& place : {folder, recordingsOf(folder)}) {
    std::error_code ignored;
    for (const fs::path& file : std::vector<fs::path>(fs::directory_iterator(place, ignored), {})) {
      if (globMatches(ours, file.filename())) fs::remove(file, ignored);
    }
  }
}

}  // namespace

OutputFolder::OutputFolder(fs::path path, Use use) : path_(std::move(path)) {
  if (path_.empty()) path_ = createNewFolder(fs::path("clgate-runs") / utcNow("%Y%m%dT%H%M%SZ"));
  createFolder(path_);
  lock_ = open(path_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  try {
    // Any other error means a file system without locks.
    if (flock(lock_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
      throw std::runtime_error("another clgate is writing to " + path_.string());
    }
    archiveEarlierRun(use);
    removePartialFiles(path_);
  } catch (...) {
    close(lock_);
    throw;
  }
}

OutputFolder::~OutputFolder() { close(lock_); }

void OutputFolder::archiveEarlierRun(Use use) const {
  const fs::path runFile = runFileOf(path_);
  if (!isTaken(runFile)) {
    std::vector<fs::path> strays{recordingsOf(path_)};
    for (const char* file : kBesideRunFile) strays.push_back(path_ / file);
    if (const auto stray = std::ranges::find_if(strays, isTaken); stray != strays.end())
      throw std::runtime_error(stray->string() + " belongs to no clgate run; move it, or give another --out");
    return;
  }
  RunRecord earlier;
  try {
    earlier = loadRun(path_);
  } catch (const std::exception& error) {
    throw std::runtime_error(fmt::format("{}; move it, or give another --out", error.what()));
  }
  if (use != Use::baseline && !earlier.accepted.empty()) {
    throw std::runtime_error(path_.string() + " holds an accepted baseline; give another --out");
  }
  std::erase_if(earlier.started, [](unsigned char letter) { return std::isalnum(letter) == 0; });
  const fs::path archive =
      createNewFolder(path_ / kEarlierFolder / (earlier.started.empty() ? "run" : earlier.started));
  copyRecordings(earlier, path_, archive);
  // A baseline stays in place until the new one replaces it, so that no reader finds the folder empty.
  if (use == Use::baseline && runFile.filename() == kRunFile) {
    fs::copy_file(path_ / kRunFile, archive / kRunFile);
  } else {
    fs::rename(runFile, archive / runFile.filename());
  }
  for (const char* file : kBesideRunFile) {
    const bool stays = use == Use::verdict && std::string_view(file).ends_with(".log");
    if (!stays && isTaken(path_ / file)) fs::rename(path_ / file, archive / file);
  }
  compressFilesIn(archive);
}

}  // namespace clgate
