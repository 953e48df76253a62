// What the readers of a case file share: tables that override each other, and the list of problems.
#pragma once

#include <fmt/format.h>

#include <functional>
#include <set>

#include "core/system/toml_table.hpp"

namespace clgate::casefile {

using Words = std::vector<std::string_view>;

template <class... Details>
[[noreturn]] void throwInvalid(fmt::format_string<Details...> cause, Details&&... details) {
  throw std::invalid_argument(fmt::format(cause, std::forward<Details>(details)...));
}

// Each is "file:line: cause", and is listed once however many variants have it.
class Problems {
 public:
  void add(const std::string& problem);
  // Adds what `step` throws. False where it found a problem.
  bool attempt(const std::function<void()>& step);
  void allowOnly(const TomlTable& table, const Words& keys);

  const std::vector<std::string>& list() const { return list_; }

 private:
  std::vector<std::string> list_;
  std::set<std::string> listed_;
  size_t added_ = 0;
};

// A table, and those whose keys it inherits: a variant's or a launch's, over the file's.
class Keys {
 public:
  explicit Keys(const TomlTable& table) : layers_{{table, {}}} {}

  // `dropped` are keys that `top` does not inherit.
  Keys under(const TomlTable& top, const Words& dropped = {}) const;

  // The table that gives this key, or else the topmost.
  const TomlTable& of(std::string_view key) const;
  bool has(std::string_view key) const { return of(key).has(key); }
  // Those of `keys` that are given.
  Words given(const Words& keys) const;

  std::string text(std::string_view key, const char* fallback = nullptr) const {
    return of(key).text(key, fallback);
  }
  // Whole numbers from `lowest` up, for up to three axes. Empty where the key is missing.
  std::vector<size_t> axes(std::string_view key, int64_t lowest) const;
  // "file:line" of this key, or else of the topmost table.
  std::string where(std::string_view key) const { return of(key).where(key); }
  template <class... Details>
  [[noreturn]] void reject(std::string_view key, fmt::format_string<Details...> cause,
                           Details&&... details) const {
    of(key).reject(key, fmt::format(cause, std::forward<Details>(details)...));
  }

  // Puts what `step` throws at this key's line.
  auto at(std::string_view key, const auto& step) const {
    try {
      return step();
    } catch (const std::exception& error) {
      reject(key, "{}", error.what());
    }
  }

 private:
  struct Layer {
    TomlTable table;
    Words dropped;
  };
  std::vector<Layer> layers_;
};

// Throws std::invalid_argument, which names the nearest of `names`.
[[noreturn]] void rejectChoice(const std::string& text, const char* what, const Words& names);

// The row of a table whose `name` is `text`.
auto chosen(const auto& rows, const std::string& text, const char* what) {
  Words names;
  for (const auto& row : rows) {
    if (text == row.name) return row;
    names.emplace_back(row.name);
  }
  rejectChoice(text, what, names);
}

}  // namespace clgate::casefile
