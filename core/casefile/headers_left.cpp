// Finds the files that a driver could read for the #include lines that clgate has left in a source.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <regex>
#include <set>
#include <utility>

#include "core/casefile/source_lines.hpp"
#include "core/casefile/source_text.hpp"
#include "core/system/text.hpp"

namespace clgate::casefile {
namespace {

// What could be a file's name in a macro or an option: each run of a path's letters, and each text in quotes.
void addFileWords(const std::string& text, std::set<std::string>& words) {
  static const std::regex kWord(R"re("([^"]{1,255})"|[-+./\w]{1,255})re");
  for (std::sregex_iterator it(text.begin(), text.end(), kWord); it != std::sregex_iterator(); ++it) {
    words.insert(it->str((*it)[1].matched ? 1 : 0));
  }
}

// Only a preprocessor knows which file a macro names, so this finds all that it could.
class HeaderSearch {
 public:
  HeaderSearch(std::vector<fs::path> folders, const std::string& options) : folders_(std::move(folders)) {
    folders_.emplace_back(".");
    addFileWords(std::regex_replace(options, std::regex(R"(\\)"), ""), words_);
  }

  std::set<std::string> textsReachedFrom(const std::string& source) {
    if (!read(source)) return {};
    for (size_t known = SIZE_MAX; std::exchange(known, texts_.size()) != texts_.size();) {
      for (const fs::path& file : candidates()) {
        std::error_code absent;
        if (!fs::is_regular_file(file, absent) || fs::file_size(file) > kMostSourceMegabytes << 20) continue;
        const std::string text = readFile(file, kMostSourceMegabytes);
        if (text.find('\0') == std::string::npos && texts_.insert(sourceOf(file)).second) read(text);
      }
    }
    return texts_;
  }

 private:
  static constexpr std::array kEndings{".h", ".hpp", ".inc", ".clh"};

  // Whether it includes anything.
  bool read(const std::string& text) {
    bool includes = false;
    for (const SourceLine& line : sourceLines(text)) {
      if (line.directive != "define" && line.directive != "include") continue;
      includes = includes || line.directive == "include";
      pastes_ = pastes_ || line.operand.find("##") != std::string::npos;
      addFileWords(line.operand, words_);
    }
    return includes;
  }

  std::set<fs::path> candidates() const {
    std::set<fs::path> files;
    for (const fs::path& folder : folders_) {
      for (const std::string& word : words_) {
        if (word.find('.') != std::string::npos) files.insert(folder / word);
        for (const char* ending : kEndings) files.insert(folder / (word + ending));
      }
      if (!pastes_) continue;
      std::error_code unreadable;
      for (const fs::path& file : std::vector<fs::path>(fs::directory_iterator(folder, unreadable), {})) {
        if (std::ranges::count(kEndings, file.extension()) > 0) files.insert(file);
      }
    }
    return files;
  }

  std::vector<fs::path> folders_;
  std::set<std::string> words_;
  std::set<std::string> texts_;
  bool pastes_ = false;
};

}  // namespace

std::string digestOfHeadersLeft(const std::string& source, const std::vector<fs::path>& files,
                                const BuildOptions& options) {
  const auto texts = HeaderSearch(searchFolders(files, options), options.forDriver).textsReachedFrom(source);
  return digest(fmt::format("{}", fmt::join(texts, "\n")));
}

}  // namespace clgate::casefile
