// What the doctor reads of the machine. Nothing here throws for a file that is missing or not permitted.
#pragma once

#include <string>

#include "core/system/inspect.hpp"

namespace clgate::doctor {

// `NAME="value"`.
std::string assignment(const std::string& name);

bool inContainer();

std::string trimmed(std::string_view text);
bool contains(std::string_view text, std::string_view part);
bool containsAny(std::string_view text, const std::vector<std::string>& parts);
// In quotes, with line ends and control characters escaped.
std::string inQuotes(const std::string& text);

}  // namespace clgate::doctor
