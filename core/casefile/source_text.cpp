#include "core/casefile/source_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <regex>
#include <set>
#include <utility>

#include "core/system/text.hpp"

namespace clgate::casefile {
namespace {

constexpr size_t kMostSourceMegabytes = 16;
constexpr size_t kMostIncludeDepth = 100;
constexpr size_t kMostInclusions = 10000;

// A line as the preprocessor sees it: it goes on past a backslash, and past the line ends in a comment.
struct SourceLine {
  std::string_view text;
  size_t number;
  size_t nextNumber;
  // Of a directive: its name, and the rest without comments.
  std::string directive;
  std::string operand;
};

// Just past the first `closing` from `at` on, skipping what a backslash escapes; at the latest, the line's
// end.
size_t endOfRun(std::string_view text, size_t at, char closing) {
  for (; at < text.size() && text[at] != '\n'; at += text[at] == '\\' ? 2 : 1) {
    if (text[at] == closing) return at + 1;
  }
  return std::min(at, text.size());
}

// Moves `at` to the line's end, and gives its text without comments.
std::string takeCode(std::string_view text, size_t& at) {
  std::string code;
  while (at < text.size() && text[at] != '\n') {
    const std::string_view rest = text.substr(at);
    if (rest.starts_with("\\\n")) {
      at += 2;
    } else if (rest.starts_with("//")) {
      at = endOfRun(text, at, '\n');
    } else if (rest.starts_with("/*")) {
      at = std::min(text.find("*/", at + 2), text.size() - 2) + 2;
      code += ' ';
    } else {
      const size_t end = rest[0] == '"' || rest[0] == '\'' ? endOfRun(text, at + 1, rest[0]) : at + 1;
      code += text.substr(at, end - at);
      at = end;
    }
  }
  return code;
}

std::vector<SourceLine> sourceLines(std::string_view text) {
  constexpr const char* kBlanks = " \t\f\v";
  std::vector<SourceLine> lines;
  for (size_t at = 0, number = 1; at < text.size(); ++at) {
    const size_t start = at;
    std::string code = takeCode(text, at);
    const auto whole = text.substr(start, at - start);
    SourceLine line{whole, number, number + 1 + std::ranges::count(whole, '\n')};
    code.erase(code.find_last_not_of(kBlanks) + 1);
    if (code.erase(0, code.find_first_not_of(kBlanks)).starts_with('#')) {
      code.erase(0, code.find_first_not_of(kBlanks, 1));
      line.directive = code.substr(0, code.find_first_not_of("abcdefghijklmnopqrstuvwxyz_"));
      line.operand = code.erase(0, code.find_first_not_of(kBlanks, line.directive.size()));
    }
    number = line.nextNumber;
    lines.push_back(std::move(line));
  }
  return lines;
}

std::string sourceOf(const fs::path& file) {
  std::string text = readFile(file, kMostSourceMegabytes);
  if (text.find('\0') != std::string::npos)
    throw std::runtime_error(file.string() + " is not OpenCL C text; save it as UTF-8");
  if (text.starts_with("\xef\xbb\xbf")) text.erase(0, 3);
  for (size_t at = 0; (at = text.find('\r', at)) != std::string::npos; ++at) {
    if (text[at + 1] != '\n') text[at] = '\n';
  }
  std::erase(text, '\r');
  return text;
}

// Whether the first directives are those of an include guard, which is no real condition.
bool startsWithGuard(const std::vector<SourceLine>& lines) {
  const auto isDirective = [](const SourceLine& line) { return !line.directive.empty(); };
  const auto first = std::find_if(lines.begin(), lines.end(), isDirective);
  if (first == lines.end() || first->directive != "ifndef") return false;
  const auto second = std::find_if(first + 1, lines.end(), isDirective);
  return second != lines.end() && second->directive == "define" && second->operand == first->operand;
}

class Inliner {
 public:
  explicit Inliner(std::vector<fs::path> folders) : folders_(std::move(folders)) {}

  // `isCertain`: no #if can leave this file out.
  void add(const fs::path& file, std::string shownName, bool isCertain) {
    const std::string text = sourceOf(file);
    const fs::path identity = fs::canonical(file);
    // A header that comes round to itself has a guard, which would leave it empty here.
    if (std::ranges::count(open_, identity) > 0) return;
    if (open_.size() >= kMostIncludeDepth || ++inclusions_ > kMostInclusions ||
        text_.size() + text.size() > kMostSourceMegabytes << 20) {
      throw std::runtime_error(
          fmt::format("with {} the source is past the limits of {} MB, {} includes or {} levels",
                      file.string(), kMostSourceMegabytes, kMostInclusions, kMostIncludeDepth));
    }
    open_.push_back(identity);
    std::ranges::replace_if(
        shownName,
        [](unsigned char letter) { return letter < ' ' || letter > '~' || letter == '"' || letter == '\\'; },
        '_');
    const auto lines = sourceLines(text);
    const bool once = std::ranges::any_of(lines, isPragmaOnce);
    if (once) {
      const size_t number = onceNumbers_.try_emplace(identity, onceNumbers_.size()).first->second;
      text_ += fmt::format("#ifndef CLGATE_ONCE_{0}\n#define CLGATE_ONCE_{0}\n", number);
    }
    addLines(lines, file, shownName, isCertain);
    if (once) text_ += "#endif\n";
    open_.pop_back();
  }

  std::string text() const {
    if (!missing_.empty()) throw std::runtime_error(fmt::format("{}", fmt::join(missing_, "; ")));
    return text_;
  }

 private:
  static bool isPragmaOnce(const SourceLine& line) {
    return line.directive == "pragma" && line.operand == "once";
  }

  void addLines(const std::vector<SourceLine>& lines, const fs::path& file, const std::string& shownName,
                bool isCertain) {
    const auto mark = [&](size_t number) { text_ += fmt::format("#line {} \"{}\"\n", number, shownName); };
    mark(1);
    int conditions = startsWithGuard(lines) ? -1 : 0;
    bool hasIncluded = false;
    for (const SourceLine& line : lines) {
      conditions += (line.directive.starts_with("if") ? 1 : 0) - (line.directive == "endif" ? 1 : 0);
      const bool included = line.directive == "include" && include(line, file, isCertain && conditions <= 0);
      hasIncluded = hasIncluded || included;
      const bool replaced = included || isPragmaOnce(line);
      if (!replaced) text_.append(line.text).append("\n");
      // A #line in a branch that is left out has no effect.
      if (replaced || (hasIncluded && (line.directive.starts_with("el") || line.directive == "endif")))
        mark(line.nextNumber);
    }
    // The last line may end in a backslash.
    text_ += "\n";
  }

  // False where the line is left to the driver.
  bool include(const SourceLine& line, const fs::path& from, bool isCertain) {
    const bool quoted = line.operand.starts_with('"');
    const bool angled = line.operand.starts_with('<');
    const auto where = fmt::format("{}:{}", from.string(), line.number);
    if (!quoted && !angled) {
      if (isCertain) missing_.push_back(where + ": an #include must name its file, not a macro");
      return false;
    }
    const std::string header = line.operand.substr(1, line.operand.find(quoted ? '"' : '>', 1) - 1);
    auto folders = folders_;
    folders.insert(quoted ? folders.begin() : folders.end(), from.parent_path());
    for (const fs::path& folder : folders) {
      std::error_code absent;
      if (!fs::is_regular_file(folder / header, absent)) continue;
      add(folder / header, fs::path(header).filename(), isCertain);
      return true;
    }
    if (quoted && isCertain)
      missing_.push_back(fmt::format("{}: the header \"{}\" is missing", where, header));
    return false;
  }

  std::vector<fs::path> folders_;
  std::vector<fs::path> open_;
  std::map<fs::path, size_t> onceNumbers_;
  std::vector<std::string> missing_;
  size_t inclusions_ = 0;
  std::string text_;
};

// Options are separated by spaces, except between double quotes.
std::vector<std::string> optionWords(const std::string& options) {
  std::vector<std::string> words{""};
  bool quoted = false;
  for (const char letter : options) {
    quoted = quoted != (letter == '"');
    if (quoted || std::isspace(static_cast<unsigned char>(letter)) == 0) {
      words.back() += letter;
    } else {
      words.emplace_back();
    }
  }
  std::erase(words, "");
  return words;
}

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

// A header may name another as the kernel would.
std::vector<fs::path> searchFolders(const std::vector<fs::path>& files,
                                    std::vector<fs::path> includeFolders) {
  for (const fs::path& file : files) includeFolders.push_back(file.parent_path());
  return includeFolders;
}

}  // namespace

BuildOptions splitOptions(const std::string& options, const fs::path& folder) {
  BuildOptions split;
  const auto words = optionWords(options);
  for (size_t i = 0; i < words.size(); ++i) {
    if (!words[i].starts_with("-I")) {
      split.forDriver += (split.forDriver.empty() ? "" : " ") + words[i];
      continue;
    }
    std::string named = words[i].substr(2);
    if (named.empty() && i + 1 < words.size()) named = words[++i];
    std::erase(named, '"');
    if (named.empty() || !fs::is_directory(folder / named))
      throw std::invalid_argument(
          fmt::format("-I names \"{}\", which is no folder", (folder / named).string()));
    split.includeFolders.push_back(folder / named);
  }
  return split;
}

std::string withHeaders(const std::vector<fs::path>& files, const std::vector<fs::path>& includeFolders) {
  Inliner inliner(searchFolders(files, includeFolders));
  for (const fs::path& file : files) inliner.add(file, file.filename(), true);
  return inliner.text();
}

std::string digestOfHeadersLeft(const std::string& source, const std::vector<fs::path>& files,
                                const BuildOptions& options) {
  const auto texts =
      HeaderSearch(searchFolders(files, options.includeFolders), options.forDriver).textsReachedFrom(source);
  return digest(fmt::format("{}", fmt::join(texts, "\n")));
}

}  // namespace clgate::casefile
