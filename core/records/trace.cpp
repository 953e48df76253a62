#include "core/records/trace.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "core/system/json.hpp"

namespace clgate::trace {
namespace {
constexpr size_t kListWidth = 116;
constexpr size_t kShortList = 64;
}  // namespace

std::string toLine(const Entry& entry) {
  return dump(Json::array({name(entry.kind), entry.text, entry.subjects, entry.call, entry.function,
                           entry.codes, entry.file, entry.result, entry.isChecked, entry.helperWork}));
}

Entry fromLine(const std::string& line) {
  const Json fields = parseJson(line);
  return {fromName<Kind>(fields.at(0).get<std::string>()),
          fields.at(1),
          fields.at(2),
          fields.at(3),
          fields.at(4),
          fields.at(5),
          fields.at(6),
          fields.at(7),
          fields.at(8),
          fields.at(9)};
}

std::string cString(std::string_view bytes) {
  std::string literal = "\"";
  for (const char byte : bytes) {
    if (byte == '\n') {
      literal += "\\n";
    } else if (byte == '"' || byte == '\\' || (byte == '?' && literal.ends_with('?'))) {
      // Two question marks would start a trigraph.
      literal += {'\\', byte};
    } else if (byte < ' ' || byte > '~') {
      literal += fmt::format("\\{:03o}", static_cast<unsigned char>(byte));
    } else {
      literal += byte;
    }
  }
  return literal + '"';
}

std::string cList(const std::vector<std::string>& items) {
  const std::string flat = fmt::format("{}", fmt::join(items, ", "));
  if (flat.size() <= kShortList) return "{" + flat + "}";
  std::string text = "{";
  size_t column = kListWidth;
  for (const std::string& item : items) {
    if (column + item.size() + 2 > kListWidth) {
      text += "\n ";
      column = 1;
    }
    text += " " + item + ",";
    column += item.size() + 2;
  }
  text.back() = '}';
  return text;
}

}  // namespace clgate::trace
