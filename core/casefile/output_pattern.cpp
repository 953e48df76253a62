#include "core/casefile/output_pattern.hpp"

#include <regex>

#include "core/casefile/keys.hpp"

namespace clgate::casefile {

bool holdsMatch(const std::string& text, const std::string& pattern) try {
  constexpr size_t kMostPatternBytes = 1024;
  if (pattern.size() > kMostPatternBytes) throwInvalid("a pattern has at most {} bytes", kMostPatternBytes);
  // The usual matcher recurses for each letter, and a long line would overflow its stack.
  const auto syntax = std::regex::ECMAScript | std::regex::multiline | std::regex_constants::__polynomial;
  // One pass over the text, where a search would start again from each letter.
  const std::regex checked(pattern, syntax);
  return std::regex_match(text, std::regex("[^]*(?:" + pattern + ")[^]*", syntax));
} catch (const std::regex_error& error) {
  throwInvalid("it is no regular expression: {}", error.what());
}

}  // namespace clgate::casefile
