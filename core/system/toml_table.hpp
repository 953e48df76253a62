// Strict reading of the TOML that users write. Every error is thrown as "file:line: cause".
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "core/system/files.hpp"

namespace clgate {

struct TomlItem {
  std::variant<int64_t, double, std::string> value;
  uint32_t line = 0;
};

// One value, or lists of them nested to any depth.
struct TomlItems {
  std::vector<TomlItem> items;
  // The length of the lists at each depth; empty for one value.
  std::vector<uint64_t> shape;
};

class TomlTable {
 public:
  static TomlTable load(const fs::path& file, size_t mostMegabytes = 1);
  static TomlTable parse(std::string_view text, const std::string& fileName);

  // Any other key is an error that names the nearest of these.
  void allowOnly(const std::vector<std::string_view>& keys) const;
  // The error for each other key.
  std::vector<std::string> unknownKeys(const std::vector<std::string_view>& keys) const;

  bool has(std::string_view key) const;
  // Without a fallback, the key must be there and the text not empty.
  std::string text(std::string_view key, const char* fallback = nullptr) const;
  // A list of texts, or one text. Empty where the key is missing.
  std::vector<std::string> texts(std::string_view key) const;
  double number(std::string_view key, double fallback, double lowest, double highest) const;
  int64_t whole(std::string_view key, int64_t fallback, int64_t lowest, int64_t highest) const;
  bool flag(std::string_view key) const;
  // Numbers and texts. The key must be there, and lists at one depth equally long.
  TomlItems items(std::string_view key) const;
  // As "2027-01-31"; empty where the key is missing.
  std::string date(std::string_view key) const;
  // The [[key]] tables.
  std::vector<TomlTable> tables(std::string_view key) const;

  // "file:line" of a key, or else of this table.
  std::string where(std::string_view key = "") const;
  [[noreturn]] void reject(std::string_view key, const std::string& cause) const;
  [[noreturn]] void reject(const TomlItem& item, const std::string& cause) const;

 private:
  // Keeps toml++, which is slow to compile, in one file.
  struct Node;
  explicit TomlTable(std::shared_ptr<const Node> node) : node_(std::move(node)) {}

  std::shared_ptr<const Node> node_;
};

// The choice that the fewest edits turn `word` into.
std::string_view nearest(std::string_view word, const std::vector<std::string_view>& choices);

// As a TOML string, with its quotes.
std::string tomlQuoted(std::string_view text);

}  // namespace clgate
