// Enough of the preprocessor to tell which header an #include names through macros.
//
// Only a driver can decide an #if, so every definition that has been seen may be the one in force.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace clgate::casefile {

class Macros {
 public:
  static constexpr int kUndefined = -1;

  struct Expansion {
    std::string text;
    // For each macro that it depends on, the number of the definition, or kUndefined.
    std::map<std::string, int> choices;
  };

  struct Defined {
    std::string name;
    // Counts the different definitions of that name from 0.
    int number;
  };

  // Takes what follows "#define".
  Defined define(const std::string& definition);
  size_t definitionsOf(const std::string& name) const { return byName_.at(name).size(); }

  // One for each combination of definitions, up to a limit.
  std::vector<Expansion> expansionsOf(const std::string& text) const;

 private:
  std::map<std::string, std::vector<std::string>> byName_;
};

}  // namespace clgate::casefile
