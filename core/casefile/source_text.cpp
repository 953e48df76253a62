#include "core/casefile/source_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "core/casefile/macros.hpp"
#include "core/casefile/source_lines.hpp"

namespace clgate::casefile {
namespace {

constexpr size_t kMostIncludeDepth = 100;
constexpr size_t kMostInclusions = 10000;

int nestingOf(const SourceLine& line) {
  return line.directive.starts_with("if") ? 1 : line.directive == "endif" ? -1 : 0;
}

// Whether all the file's directives stand in an include guard, which is no real condition.
bool hasGuard(std::vector<SourceLine> lines) {
  std::erase_if(lines, [](const SourceLine& line) { return line.directive.empty(); });
  if (lines.size() < 3 || lines[0].directive != "ifndef" || lines[1].directive != "define" ||
      lines[1].operand != lines[0].operand)
    return false;
  int depth = 0;
  const auto end = std::ranges::find_if(lines, [&](const SourceLine& line) {
    depth += nestingOf(line);
    return depth == 0 || (depth == 1 && line.directive.starts_with("el"));
  });
  return end == lines.end() - 1;
}

class Inliner {
 public:
  // Without `marked`, an #include that names a macro stays as it is. With it, each definition of those macros
  // sets a mark, by which the driver's preprocessor chooses among the headers that the macro could name.
  Inliner(std::vector<fs::path> folders, const std::vector<std::string>& definitions,
          std::optional<std::set<std::string>> marked)
      : folders_(std::move(folders)), marked_(std::move(marked)) {
    for (const std::string& definition : definitions) text_ += markFor(definition);
  }

  // `isCertain`: no #if can leave this file out.
  void add(const fs::path& file, std::string shownName, bool isCertain) {
    const std::string text = sourceOf(file);
    const fs::path identity = fs::canonical(file);
    const auto lines = sourceLines(text);
    const bool once = std::ranges::any_of(lines, isPragmaOnce);
    const auto timesOpen = std::ranges::count(open_, identity);
    if (timesOpen > 0 && (once || hasGuard(lines))) return;
    // A file may include itself as a template. Only the driver knows whether that copy does so again.
    if (timesOpen > 1) {
      text_ += "#error clgate follows a file that includes itself only one level deep\n";
      return;
    }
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

  bool hasMetMacro() const { return hasMetMacro_; }

  // Those that name a header and have several definitions.
  std::set<std::string> ambiguousMacros() const {
    auto names = namingMacros_;
    std::erase_if(names, [&](const std::string& macro) { return macros_.definitionsOf(macro) < 2; });
    return names;
  }

 private:
  // Notes a definition. Empty where its macro needs no mark.
  std::string markFor(const std::string& definition) {
    if (!marked_) return "";
    const auto [macro, number] = macros_.define(definition);
    if (!marked_->contains(macro)) return "";
    return fmt::format("#undef CLGATE_FORM_OF_{0}\n#define CLGATE_FORM_OF_{0} {1}\n", macro, number);
  }

  static bool isPragmaOnce(const SourceLine& line) {
    return line.directive == "pragma" && line.operand == "once";
  }

  void addLines(const std::vector<SourceLine>& lines, const fs::path& file, const std::string& shownName,
                bool isCertain) {
    const auto mark = [&](size_t number) { text_ += fmt::format("#line {} \"{}\"\n", number, shownName); };
    mark(1);
    int conditions = hasGuard(lines) ? -1 : 0;
    bool hasIncluded = false;
    for (const SourceLine& line : lines) {
      conditions += nestingOf(line);
      const bool included = line.directive == "include" && include(line, file, isCertain && conditions <= 0);
      const std::string form = line.directive == "define" ? markFor(line.operand) : "";
      const bool answered = answerHasInclude(line, file);
      hasIncluded = hasIncluded || included || answered || !form.empty();
      const bool replaced = included || answered || isPragmaOnce(line);
      if (!replaced) text_.append(line.text).append("\n").append(form);
      // A #line in a branch that is left out has no effect.
      if (replaced || !form.empty() ||
          (hasIncluded && (line.directive.starts_with("el") || line.directive == "endif")))
        mark(line.nextNumber);
    }
    // The last line may end in a backslash.
    text_ += "\n";
  }

  static bool namesFile(const std::string& operand) {
    return operand.starts_with('"') || operand.starts_with('<');
  }

  static std::string headerIn(const std::string& operand) {
    return operand.substr(1, operand.find(operand.starts_with('"') ? '"' : '>', 1) - 1);
  }

  // Empty where there is no such file.
  fs::path findHeader(const std::string& operand, const fs::path& from) const {
    if (!namesFile(operand)) return {};
    auto folders = folders_;
    folders.insert(operand.starts_with('"') ? folders.begin() : folders.end(), from.parent_path());
    for (const fs::path& folder : folders) {
      std::error_code absent;
      if (fs::is_regular_file(folder / headerIn(operand), absent)) return folder / headerIn(operand);
    }
    return {};
  }

  // The driver has no folder in which it would find the header. False where the line needs no change.
  bool answerHasInclude(const SourceLine& line, const fs::path& from) {
    if (line.directive != "if" && line.directive != "elif") return false;
    std::string condition = line.operand;
    for (size_t at = 0; (at = condition.find("__has_include", at)) != std::string::npos; ++at) {
      const size_t name = condition.find_first_not_of(" \t(", at + std::size("__has_include") - 1);
      const size_t end = condition.find(')', name);
      if (end != std::string::npos && !findHeader(condition.substr(name), from).empty())
        condition.replace(at, end + 1 - at, "1");
    }
    if (condition == line.operand) return false;
    text_ += fmt::format("#{} {}\n", line.directive, condition);
    return true;
  }

  // False where the line is left to the driver.
  bool include(const SourceLine& line, const fs::path& from, bool isCertain) {
    const auto where = fmt::format("{}:{}", from.string(), line.number);
    if (!namesFile(line.operand)) {
      hasMetMacro_ = true;
      if (!marked_) return false;
      const bool isFound = includeThroughMacros(line.operand, from);
      if (!isFound && isCertain)
        missing_.push_back(
            fmt::format("{}: the macro {} names no header that is there", where, line.operand));
      return isFound;
    }
    const fs::path file = findHeader(line.operand, from);
    if (!file.empty()) add(file, file.filename(), isCertain);
    if (file.empty() && line.operand.starts_with('"') && isCertain)
      missing_.push_back(fmt::format("{}: the header \"{}\" is missing", where, headerIn(line.operand)));
    return !file.empty();
  }

  bool includeThroughMacros(const std::string& operand, const fs::path& from) {
    bool isFound = false;
    for (const Macros::Expansion& expansion : macros_.expansionsOf(operand)) {
      const fs::path file = findHeader(expansion.text, from);
      if (file.empty()) continue;
      text_ += std::exchange(isFound, true) ? "#elif 1" : "#if 1";
      for (const auto& [macro, number] : expansion.choices) {
        namingMacros_.insert(macro);
        const bool isDefined = number != Macros::kUndefined;
        text_ += fmt::format(" && {}defined({})", isDefined ? "" : "!", macro);
        if (isDefined && marked_->contains(macro))
          text_ += fmt::format(" && CLGATE_FORM_OF_{} == {}", macro, number);
      }
      text_ += "\n";
      add(file, file.filename(), false);
    }
    if (isFound) text_ += "#else\n#error the header that a macro names here is missing\n#endif\n";
    return isFound;
  }

  std::vector<fs::path> folders_;
  std::optional<std::set<std::string>> marked_;
  Macros macros_;
  std::set<std::string> namingMacros_;
  bool hasMetMacro_ = false;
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

// "NAME value", from the NAME=value of a -D option.
std::string definitionIn(std::string option) {
  if (option.size() > 1 && option.starts_with('"')) option = option.substr(1, option.size() - 2);
  std::erase(option, '\\');
  const size_t equals = option.find('=');
  return equals == std::string::npos ? option + " 1" : option.replace(equals, 1, " ");
}

}  // namespace

BuildOptions splitOptions(const std::string& options, const fs::path& folder) {
  BuildOptions split;
  const auto words = optionWords(options);
  for (size_t i = 0; i < words.size(); ++i) {
    if (words[i].starts_with("-D"))
      split.definitions.push_back(
          definitionIn(words[i] == "-D" && i + 1 < words.size() ? words[i + 1] : words[i].substr(2)));
    if (!words[i].starts_with("-I")) {
      split.forDriver += (split.forDriver.empty() ? "" : " ") + words[i];
      continue;
    }
    std::string named = words[i].substr(2);
    if (named.empty() && i + 1 < words.size()) named = words[++i];
    std::erase(named, '"');
    if (named.empty()) throw std::invalid_argument("-I names no folder");
    split.includeFolders.push_back(folder / named);
  }
  return split;
}

std::vector<fs::path> searchFolders(const std::vector<fs::path>& files, const BuildOptions& options) {
  std::vector<fs::path> folders = options.includeFolders;
  for (const fs::path& file : files) folders.push_back(file.parent_path());
  return folders;
}

WholeSource withHeaders(const std::vector<fs::path>& files, const BuildOptions& options) {
  const auto inlined = [&](std::optional<std::set<std::string>> marked) {
    Inliner inliner(searchFolders(files, options), options.definitions, std::move(marked));
    for (const fs::path& file : files) inliner.add(file, file.filename(), true);
    return inliner;
  };
  const Inliner plain = inlined(std::nullopt);
  if (!plain.hasMetMacro()) return {plain.text(), plain.text()};
  // Which macros need marks is known only once every #include has been seen.
  return {inlined(inlined(std::set<std::string>{}).ambiguousMacros()).text(), plain.text()};
}

}  // namespace clgate::casefile
