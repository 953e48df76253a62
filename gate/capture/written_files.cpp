#include "gate/capture/written_files.hpp"

#include <deque>
#include <set>

#include "core/system/inspect.hpp"
#include "core/system/text.hpp"

namespace clgate::capture {
namespace {

bool isWrittenFile(const fs::path& file, fs::file_time_type since) {
  std::error_code gone;
  const auto changed = fs::last_write_time(file, gone);
  return fs::is_regular_file(file, gone) && changed >= since &&
         changed <= fs::file_time_type::clock::now() + std::chrono::minutes(5);
}

}  // namespace

std::vector<std::string> filesWrittenIn(const fs::path& folder, fs::file_time_type since,
                                        const fs::path& ours) {
  constexpr size_t kMostEntries = 50000;
  std::vector<std::string> written;
  std::deque<fs::path> open{folder};
  // Results often lie behind a link to a larger disk.
  std::set<fs::path> followed{folder};
  for (size_t entries = 0; !open.empty() && entries < kMostEntries; open.pop_front()) {
    for (const fs::path& entry : entriesOf(open.front())) {
      ++entries;
      std::error_code gone;
      const fs::path target = fs::is_symlink(entry, gone) ? fs::canonical(entry, gone) : entry;
      const bool isPassedOver = globMatches("@(@(/proc|/sys|/dev)?(/*))", target) || target == ours;
      if (fs::is_directory(entry, gone) && !isPassedOver &&
          (!fs::is_symlink(entry, gone) || followed.insert(target).second))
        open.push_back(entry);
      if (isWrittenFile(entry, since)) written.push_back(entry.lexically_relative(folder));
    }
  }
  return written;
}

std::string writtenArgument(const std::vector<std::string>& command, fs::file_time_type since,
                            const fs::path& ours) {
  // A shell's script may be among them.
  for (const std::string& argument : command) {
    std::vector<std::string> words = splitAt(argument, ' ');
    words.push_back(argument);
    for (const std::string& word : words) {
      std::string named = word.substr(word.find_last_of("=>") + 1);
      if (globMatches("-[a-zA-Z][./]*", named)) named.erase(0, 2);
      named = fs::path(named).lexically_normal();
      if (!globMatches("@(/?*|../*)", named) || globMatches("@(/dev/*|/proc/*|/tmp?(/))", named)) continue;
      if (isWrittenFile(named, since) || !filesWrittenIn(fs::absolute(named), since, ours).empty())
        return named;
    }
  }
  return "";
}

}  // namespace clgate::capture
