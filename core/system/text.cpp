#include "core/system/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <fnmatch.h>

#include <nlohmann/json.hpp>
#include <sstream>

#include "core/system/json.hpp"

namespace clgate {
namespace {

// The length of the control character that `text` starts with, or 0.
size_t controlLength(std::string_view text) {
  const auto first = static_cast<unsigned char>(text[0]);
  if ((first < 0x20 && first != '\n' && first != '\t') || first == 0x7f) return 1;
  const auto between = [&](std::string_view low, std::string_view high) {
    const auto head = text.substr(0, low.size());
    return head >= low && head <= high;
  };
  if (between("\xc2\x80", "\xc2\x9f")) return 2;
  // NOLINTBEGIN(misc-misleading-bidirectional): these are the overrides that it looks for
  const bool reordersText =
      between("\xe2\x80\xaa", "\xe2\x80\xae") || between("\xe2\x81\xa6", "\xe2\x81\xa9");
  // NOLINTEND(misc-misleading-bidirectional)
  return reordersText || between("\xef\xbf\xbe", "\xef\xbf\xbf") ? 3 : 0;
}

}  // namespace

bool globMatches(const std::string& pattern, const std::string& text) {
  // Elsewhere a parenthesis is only itself, as signatures have many.
  const bool isList = pattern.starts_with("@(") || pattern.starts_with("!(");
  return fnmatch(pattern.c_str(), text.c_str(), isList ? FNM_EXTMATCH : 0) == 0;
}

bool globMatchesAnyCase(const std::string& pattern, const std::string& text) {
  return fnmatch(pattern.c_str(), text.c_str(), FNM_CASEFOLD) == 0;
}

std::string asGlob(const std::string& text) {
  std::string pattern = text.starts_with("@(") || text.starts_with("!(") ? "\\" : "";
  for (const char letter : text) {
    if (std::string_view("*?[\\").find(letter) != std::string_view::npos) pattern += '\\';
    pattern += letter;
  }
  return pattern;
}

std::string printable(std::string_view bytes) {
  // The round trip replaces what is not UTF-8.
  const auto valid = parseJson(dump(Json(bytes))).get<std::string>();
  std::string shown;
  for (std::string_view rest = valid; !rest.empty();) {
    const size_t control = controlLength(rest);
    for (const unsigned char byte : rest.substr(0, control)) shown += fmt::format("\\x{:02x}", byte);
    if (control == 0) shown += rest[0];
    rest.remove_prefix(std::max<size_t>(control, 1));
  }
  return shown;
}

std::string firstLine(std::string_view bytes, size_t width) {
  const auto line = bytes.substr(0, bytes.find('\n'));
  return printable(line.substr(0, width)) + (line.size() > width ? "..." : "");
}

std::vector<std::string> splitAt(const std::string& text, char separator) {
  std::vector<std::string> pieces;
  std::istringstream stream(text);
  for (std::string piece; std::getline(stream, piece, separator);) pieces.push_back(piece);
  return pieces;
}

std::string counted(size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string someOf(const std::vector<std::string>& names, size_t total) {
  return fmt::format("{}{}", fmt::join(names, ", "),
                     total > names.size() ? fmt::format(", and {} more", total - names.size()) : "");
}

std::string spaced(std::string word) {
  std::ranges::replace(word, '_', ' ');
  return word;
}

std::string inCapitals(std::string word) {
  for (char& letter : word) letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
  return spaced(std::move(word));
}

uint64_t checksum(std::string_view bytes) {
  uint64_t fnv1a = 0xcbf29ce484222325;
  for (const unsigned char byte : bytes) fnv1a = (fnv1a ^ byte) * 0x100000001b3;
  return fnv1a;
}

std::string digest(std::string_view bytes) { return fmt::format("{:016x}", checksum(bytes)); }

}  // namespace clgate
