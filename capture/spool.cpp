#include "capture/spool.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <mutex>

#include "core/system/descriptor.hpp"
#include "core/system/inspect.hpp"
#include "core/system/text.hpp"

namespace clgate::capture {
namespace {

// The tally file grows by a byte for each of these that is stored.
constexpr uint64_t kTallyUnit = 4096;

// Read as the library is loaded. Never destroyed, as a program may call OpenCL while it exits.
struct Settings {
  fs::path folder = variable(watch::kFolderVariable).value_or("");
  fs::path cases = variable(watch::kCasesVariable).value_or("");
  uint64_t launches = std::strtoull(variable(watch::kLaunchesVariable).value_or("").c_str(), nullptr, 10);
  uint64_t megabytes = std::strtoull(variable(watch::kMegabytesVariable).value_or("").c_str(), nullptr, 10);
};

const Settings& settings = *new Settings;
std::set<std::string>& notedLines = *new std::set<std::string>;
std::mutex noteMutex;
std::mutex storeMutex;

// Opened for each write, as a program may close descriptors that it does not know.
void append(const fs::path& file, const std::string& bytes) {
  const Descriptor opened(open(file.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600));
  std::ignore = write(opened.get(), bytes.data(), bytes.size());
}

}  // namespace

bool isWatched() { return !settings.folder.empty(); }
bool writesCases() { return !settings.cases.empty(); }
const fs::path& casesFolder() { return settings.cases; }
size_t launchesToKeep() { return settings.launches; }
uint64_t mostStoredBytes() { return settings.megabytes << 20; }

void note(const watch::Sighting& sighting) {
  const std::string line = lineOf(sighting);
  const std::scoped_lock lock(noteMutex);
  if (notedLines.insert(line).second) append(watch::sightingsFile(settings.folder, getpid()), line);
}

// Only one level is made, so that a child which outlives the capture does not bring its folder back.
fs::path scratchFolder(const std::string& name) {
  fs::create_directory(settings.folder / name);
  return settings.folder / name;
}

uint64_t storedBytes() {
  std::error_code nothingYet;
  const uint64_t units = fs::file_size(settings.folder / "tally", nothingYet);
  return nothingYet ? 0 : units * kTallyUnit;
}

fs::path store(const char* subfolder, const char* ending, std::string_view bytes) {
  fs::path file = settings.cases / subfolder / (digest(bytes) + ending);
  const std::scoped_lock lock(storeMutex);
  if (isThere(file)) return file;
  if (storedBytes() + bytes.size() > mostStoredBytes())
    throw std::runtime_error(fmt::format("the folder has reached its limit of {} MB", settings.megabytes));
  fs::create_directory(file.parent_path());
  writeAtomically(file, bytes, kOwnerAlone);
  append(settings.folder / "tally", std::string(bytes.size() / kTallyUnit + 1, '.'));
  return file;
}

std::optional<int> claim(const std::string& group, const std::string& name, size_t most) {
  const fs::path folder = scratchFolder("claims-" + group);
  // A link is made whole or not at all, and only where its name is free.
  for (size_t number = 0; number < most; ++number) {
    std::error_code taken;
    fs::create_symlink(name, folder / std::to_string(number), taken);
    if (!taken) return number;
    if (fs::read_symlink(folder / std::to_string(number)) == name) break;
  }
  return std::nullopt;
}

}  // namespace clgate::capture
