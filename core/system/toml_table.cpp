#include "core/system/toml_table.hpp"

#include "core/system/text.hpp"

#include <fmt/format.h>
// toml++ asserts on some malformed input, such as "[=", which it then goes on to refuse with a message.
#define TOML_ASSERT(condition) static_cast<void>(0)
#include <toml++/toml.h>

#include <algorithm>
#include <sstream>
#include <utility>

#include "core/system/edit_distance.hpp"

namespace clgate {
namespace {

// toml++ limits the nesting of values, but recurses once for each part of a dotted key.
constexpr size_t kMostLineBytes = 4096;

// A line of values alone, or the list after its last "=", holds no key.
size_t bytesThatMayHoldKeys(std::string_view line) {
  const size_t first = line.find_first_not_of(" \t\xef\xbb\xbf");
  if (first != std::string_view::npos && line[first] == '[') return line.size();
  const size_t equals = line.rfind('=');
  return equals == std::string_view::npos ? 0 : equals;
}

// False where `node` is not a number, a text or an evenly nested list of them.
bool flatten(const toml::node& node, size_t depth, TomlItems& found) {
  if (const auto* list = node.as_array()) {
    if (depth == found.shape.size() && found.items.empty()) found.shape.push_back(list->size());
    return depth < found.shape.size() && found.shape[depth] == list->size() &&
           std::all_of(list->begin(), list->end(),
                       [&](const toml::node& item) { return flatten(item, depth + 1, found); });
  }
  TomlItem& item = found.items.emplace_back();
  item.line = node.source().begin.line;
  if (node.is_integer()) item.value = node.as_integer()->get();
  if (node.is_floating_point()) item.value = node.as_floating_point()->get();
  if (node.is_string()) item.value = node.as_string()->get();
  return depth == found.shape.size() && (node.is_number() || node.is_string());
}

}  // namespace

struct TomlTable::Node {
  std::string fileName;
  std::shared_ptr<const toml::table> document;
  const toml::table& table;
};

std::string_view nearest(std::string_view word, const std::vector<std::string_view>& choices) {
  return *std::ranges::min_element(choices, {}, [&](auto choice) { return editDistance(word, choice); });
}

TomlTable TomlTable::load(const fs::path& file, size_t mostMegabytes) {
  return parse(readFile(file, mostMegabytes), file);
}

TomlTable TomlTable::parse(std::string_view text, const std::string& fileName) {
  std::istringstream lines{std::string(text)};
  int number = 1;
  for (std::string line; std::getline(lines, line); ++number) {
    if (bytesThatMayHoldKeys(line) <= kMostLineBytes) continue;
    throw std::runtime_error(fmt::format("{}:{}: the line is longer than the limit of {} bytes", fileName,
                                         number, kMostLineBytes));
  }
  try {
    const auto document = std::make_shared<const toml::table>(toml::parse(text));
    return TomlTable(std::make_shared<Node>(Node{fileName, document, *document}));
  } catch (const toml::parse_error& error) {
    const bool isTooLarge =
        error.description().find("not representable in 64 bits") != std::string_view::npos;
    throw std::runtime_error(fmt::format("{}:{}: {}{}", fileName, error.source().begin.line,
                                         error.description(),
                                         isTooLarge ? "; write a number from 2^63 up in quotes" : ""));
  }
}

std::string TomlTable::where(std::string_view key) const {
  const auto& source = has(key) ? node_->table.find(key)->first.source() : node_->table.source();
  return fmt::format("{}:{}", node_->fileName, source.begin.line);
}

void TomlTable::reject(std::string_view key, const std::string& cause) const {
  throw std::runtime_error(where(key) + ": " + cause);
}

void TomlTable::reject(const TomlItem& item, const std::string& cause) const {
  throw std::runtime_error(fmt::format("{}:{}: {}", node_->fileName, item.line, cause));
}

void TomlTable::allowOnly(const std::vector<std::string_view>& keys) const {
  if (const auto errors = unknownKeys(keys); !errors.empty()) throw std::runtime_error(errors.front());
}

std::vector<std::string> TomlTable::unknownKeys(const std::vector<std::string_view>& keys) const {
  std::vector<std::string> errors;
  for (const auto& [key, value] : node_->table) {
    if (std::ranges::count(keys, key.str()) > 0) continue;
    errors.push_back(fmt::format(R"({}: unknown key "{}"; the nearest valid one is "{}")", where(key),
                                 key.str(), nearest(key, keys)));
  }
  return errors;
}

bool TomlTable::has(std::string_view key) const { return node_->table.contains(key); }

std::string TomlTable::text(std::string_view key, const char* fallback) const {
  if (!has(key) && fallback != nullptr) return fallback;
  if (!has(key)) reject(key, fmt::format("\"{}\" is missing", key));
  auto value = node_->table[key].value_or(std::string());
  if (value.find_first_not_of(" \t") == std::string::npos) {
    reject(key, fmt::format("\"{}\" must be text in quotes, and not empty", key));
  }
  return value;
}

std::vector<std::string> TomlTable::texts(std::string_view key) const {
  if (!has(key)) return {};
  const auto* list = node_->table[key].as_array();
  if (list == nullptr) return {text(key)};
  std::vector<std::string> values;
  for (const auto& item : *list) {
    if (!item.is_string()) reject(key, fmt::format("\"{}\" must hold only texts in quotes", key));
    values.push_back(item.as_string()->get());
  }
  return values;
}

double TomlTable::number(std::string_view key, double fallback, double lowest, double highest) const {
  if (!has(key)) return fallback;
  const auto value = node_->table[key].value<double>();
  if (value && *value >= lowest && *value <= highest) return *value;
  reject(key, fmt::format("\"{}\" must be a number from {} to {}", key, lowest, highest));
}

int64_t TomlTable::whole(std::string_view key, int64_t fallback, int64_t lowest, int64_t highest) const {
  if (!has(key)) return fallback;
  const auto value = node_->table[key].value_exact<int64_t>();
  if (value && *value >= lowest && *value <= highest) return *value;
  reject(key, fmt::format("\"{}\" must be a whole number from {} to {}", key, lowest, highest));
}

bool TomlTable::flag(std::string_view key) const {
  if (has(key) && !node_->table[key].is_boolean())
    reject(key, fmt::format("\"{}\" must be true or false", key));
  return node_->table[key].value_or(false);
}

TomlItems TomlTable::items(std::string_view key) const {
  if (!has(key)) reject(key, fmt::format("\"{}\" is missing", key));
  TomlItems found;
  if (!flatten(*node_->table.get(key), 0, found))
    reject(key, fmt::format("\"{}\" must hold numbers, in one list or in lists of one length", key));
  return found;
}

std::string TomlTable::date(std::string_view key) const {
  if (!has(key)) return "";
  const auto value = node_->table[key].value<toml::date>();
  if (!value) reject(key, fmt::format("\"{}\" must be a date without quotes, such as 2027-01-31", key));
  return fmt::format("{:04}-{:02}-{:02}", value->year, value->month, value->day);
}

std::vector<TomlTable> TomlTable::tables(std::string_view key) const {
  if (!has(key)) return {};
  if (!node_->table[key].is_array_of_tables())
    reject(key, fmt::format("write \"{0}\" as [[{0}]] tables", key));
  std::vector<TomlTable> found;
  for (const auto& item : *node_->table[key].as_array()) {
    found.push_back(
        TomlTable(std::make_shared<Node>(Node{node_->fileName, node_->document, *item.as_table()})));
  }
  return found;
}

std::string tomlQuoted(std::string_view text) {
  std::ostringstream quoted;
  // Some characters beyond ASCII control a terminal.
  const auto flags =
      printable(text) == text ? toml::format_flags::allow_unicode_strings : toml::format_flags::none;
  quoted << toml::toml_formatter(toml::value<std::string>(text), flags);
  return quoted.str();
}

}  // namespace clgate
