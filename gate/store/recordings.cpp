#include "gate/store/recordings.hpp"

#include <fmt/format.h>

#include "core/records/user_cases.hpp"
#include "core/system/text.hpp"

namespace clgate {
namespace {

// The name of each file, and a case that refers to it.
std::map<std::string, std::string> recordedFilesOf(const RunRecord& run) {
  std::map<std::string, std::string> files;
  for (const DeviceRecord& device : run.devices) {
    for (const CaseRecord& record : device.cases) {
      for (const auto& [key, value] : record.kept) {
        if (key.starts_with(user::outputKey(record.id))) files.emplace(user::recordedFile(value), record.id);
      }
    }
  }
  return files;
}

}  // namespace

fs::path recordingsOf(const fs::path& place) {
  const fs::path full = fs::weakly_canonical(fs::absolute(place));
  return (fs::is_directory(full) ? full : full.parent_path()) / user::kRecordedFolder;
}

void checkRecordings(const RunRecord& run, const fs::path& place) {
  const fs::path folder = recordingsOf(place);
  for (const auto& [file, id] : recordedFilesOf(run)) {
    if (fs::is_regular_file(folder / file)) continue;
    throw std::runtime_error(
        fmt::format("the output that {} recorded is missing: copy {}/ with run.json ({})", id,
                    user::kRecordedFolder, (folder / file).string()));
  }
}

void copyRecordings(const RunRecord& run, const fs::path& from, const fs::path& to) {
  const fs::path source = recordingsOf(from);
  const fs::path target = recordingsOf(to);
  for (const auto& [file, id] : recordedFilesOf(run)) {
    std::error_code absent;
    if (!fs::is_regular_file(source / file) || fs::equivalent(source / file, target / file, absent)) continue;
    fs::create_directories(target);
    const fs::path partial = target / (file + ".partial");
    fs::remove(partial);
    // Outputs can be gigabytes, and none is ever changed in place.
    std::error_code otherFileSystem;
    fs::create_hard_link(fs::canonical(source / file), partial, otherFileSystem);
    if (otherFileSystem) fs::copy_file(source / file, partial);
    fs::rename(partial, target / file);
  }
}

void dropOtherRecordings(const RunRecord& run, const fs::path& place) {
  const fs::path folder = recordingsOf(place);
  if (!fs::is_directory(fs::symlink_status(folder))) return;
  const auto wanted = recordedFilesOf(run);
  const size_t digits = digest("").size();
  for (const fs::path& file : std::vector<fs::path>(fs::directory_iterator(folder), {})) {
    const std::string leaf = file.filename();
    const bool isOurs = leaf == user::recordedFile(leaf.substr(0, digits)) &&
                        leaf.find_first_not_of("0123456789abcdef") == digits;
    if (isOurs && !wanted.contains(leaf)) fs::remove(file);
  }
  if (fs::is_empty(folder)) fs::remove(folder);
}

}  // namespace clgate
