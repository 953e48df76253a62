// Enumerations that are stored and shown by name.
#pragma once

#include <algorithm>
#include <array>
#include <stdexcept>
#include <string>
#include <string_view>

namespace clgate {

template <class Enum>
concept Named = requires(Enum value) { namesOf(value); };

template <Named Enum>
std::string name(Enum value) {
  return namesOf(value).at(static_cast<size_t>(value));
}

template <Named Enum>
Enum fromName(std::string_view text) {
  const auto names = namesOf(Enum{});
  const auto found = std::find(names.begin(), names.end(), text);
  if (found != names.end()) return static_cast<Enum>(found - names.begin());
  std::string choices;
  for (const char* choice : names) choices.append(choices.empty() ? "" : ", ").append(choice);
  throw std::invalid_argument("\"" + std::string(text) + "\" is not one of " + choices);
}

}  // namespace clgate
