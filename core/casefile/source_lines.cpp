#include "core/casefile/source_lines.hpp"

#include <algorithm>

namespace clgate::casefile {
namespace {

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

}  // namespace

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

std::string codeOf(std::string_view text) {
  std::string code;
  for (size_t at = 0; at < text.size(); ++at) code += takeCode(text, at) + '\n';
  return code;
}

}  // namespace clgate::casefile
