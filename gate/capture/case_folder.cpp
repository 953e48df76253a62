#include "gate/capture/case_folder.hpp"

#include <fmt/format.h>

#include "core/records/sightings.hpp"
#include "core/system/inspect.hpp"

namespace clgate::capture {
namespace {

std::set<fs::path> filesNamedIn(const fs::path& folder) {
  const casefile::LoadedCases read = casefile::readCaseFolder(folder);
  if (!read.problems.empty())
    throw std::logic_error("a captured case cannot be read: " + read.problems.front());
  std::set<fs::path> files;
  for (const casefile::KernelCase& subject : read.cases) {
    files.insert({subject.program.sourceFile, subject.program.moduleFile});
    for (const auto& unit : subject.program.linked) files.insert({unit.sourceFile, unit.moduleFile});
    for (const auto& argument : subject.arguments) files.insert(argument.initial.file);
  }
  return files;
}

}  // namespace

CaseFolder::CaseFolder(const fs::path& parent, const std::string& name) : final_(parent / name) {
  std::error_code error;
  if (fs::exists(fs::symlink_status(final_, error)))
    throw std::runtime_error(
        fmt::format("{} is there already: give another --name, or remove it", final_.string()));
  hasMadeParent_ = fs::create_directories(parent, error);
  if (error) throw std::system_error(error, "cannot create " + parent.string());
  // A folder that holds other cases stays open to those who use them.
  if (fs::is_empty(parent)) fs::permissions(parent, fs::perms::owner_all, error);
  holder_.emplace(".capturing-", fs::canonical(parent));
  fs::create_directory(path());
}

CaseFolder::~CaseFolder() {
  holder_.reset();
  std::error_code notEmpty;
  if (hasMadeParent_) fs::remove(final_.parent_path(), notEmpty);
}

void CaseFolder::removeCases() const {
  for (const fs::path& file : entriesOf(path(), "@(*.toml|*.npy)")) fs::remove(file);
}

uint64_t CaseFolder::complete() {
  const std::set<fs::path> named = filesNamedIn(path());
  for (const char* subfolder : {watch::kProgramsFolder, watch::kDataFolder}) {
    for (const fs::path& file : entriesOf(path() / subfolder)) {
      if (!named.contains(file)) fs::remove(file);
    }
  }
  uint64_t bytes = 0;
  fs::permissions(path(), fs::perms::owner_all);
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(path())) {
    fs::permissions(entry, entry.is_directory() ? fs::perms::owner_all : kOwnerAlone);
    bytes += entry.is_directory() ? 0 : entry.file_size();
  }
  fs::rename(path(), final_);
  return bytes;
}

}  // namespace clgate::capture
