// Finds and reads all case files below a folder.
#include "core/casefile/readers.hpp"
#include "core/system/text.hpp"

namespace clgate::casefile {
namespace {

constexpr size_t kMostUserCases = 20000;
constexpr size_t kMostFolderEntries = 500000;

struct CaseFileSearch {
  std::vector<fs::path> files;
  // A link may lead back to a folder that has been searched.
  std::set<fs::path> searched;
  size_t entries = 0;

  void search(const fs::path& folder) {
    std::error_code error;
    const fs::directory_iterator listing(folder, error);
    if (error) throw std::system_error(error, "cannot read the folder " + folder.string());
    if (!searched.insert(fs::canonical(folder)).second) return;
    std::vector<fs::path> inside(listing, {});
    entries += inside.size();
    if (entries > kMostFolderEntries)
      throw std::runtime_error(fmt::format("{}: past the limit of {} files below the cases' folder",
                                           folder.string(), kMostFolderEntries));
    std::ranges::sort(inside);
    for (const fs::path& entry : inside) {
      if (entry.filename().string().starts_with('.')) continue;
      if (fs::is_directory(entry, error)) {
        search(entry);
      } else if (globMatchesAnyCase("*.toml", entry)) {
        files.push_back(entry);
      }
    }
  }
};

void checkCaseCount(const fs::path& folder, size_t count) {
  if (count > kMostUserCases)
    throw std::runtime_error(
        fmt::format("{}: more than the limit of {} cases", folder.string(), kMostUserCases));
}

void readCaseFiles(const fs::path& folder, std::vector<KernelCase>& cases, Problems& problems) {
  CaseFileSearch found;
  found.search(folder);
  if (found.files.empty())
    throw std::runtime_error(folder.string() + ": the folder holds no case, which is a .toml file");
  checkCaseCount(folder, found.files.size());
  std::map<std::string, fs::path> fileOfName;
  for (const fs::path& file : found.files) {
    const std::string caseName = file.lexically_relative(folder).replace_extension();
    if (!isFitForId(caseName)) {
      problems.add(
          file.string() +
          ":1: the file's name becomes an id, so it must be UTF-8 without braces or control characters");
      continue;
    }
    for (KernelCase& read : readCaseFile(file, caseName, problems)) {
      const auto entry = fileOfName.emplace(read.name, file);
      if (entry.second) {
        cases.push_back(std::move(read));
      } else {
        problems.add(fmt::format("{}:1: {} also has a case user/{}", file.string(),
                                 entry.first->second.string(), read.name));
      }
    }
    checkCaseCount(folder, cases.size());
  }
}

}  // namespace

LoadedCases readCaseFolder(const fs::path& folder) {
  LoadedCases read;
  Problems problems;
  problems.attempt([&] { readCaseFiles(folder, read.cases, problems); });
  read.problems = problems.list();
  return read;
}

}  // namespace clgate::casefile
