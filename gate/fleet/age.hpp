#pragma once

#include <ctime>
#include <optional>
#include <string>

namespace clgate::fleet {

// Parses a run's `started`. Empty where that is not a valid time.
std::optional<std::time_t> parseUtc(const std::string& text);

// Why a run that started then is too old to count at `now`; empty where it counts.
std::string staleness(const std::string& started, double mostSeconds, std::time_t now);

}  // namespace clgate::fleet
