// A merged fleet, for people and for programs.
#pragma once

#include "gate/fleet/fleet.hpp"

namespace clgate::fleet {

inline constexpr const char* kFleetFile = "fleet.json";
inline constexpr const char* kFleetPage = "fleet.html";

// One line: how many machines, the widest cause, and the runs' tiers and filters.
std::string fleetReason(const Fleet& fleet);
// Without the verdict's line.
std::string fleetText(const Fleet& fleet);
std::string fleetJson(const Fleet& fleet);

// Such as "this one card (1 of 16)", or "every machine with this driver (12)".
std::string spreadText(const Spread& spread, bool ofAGroup);
std::string placeText(const Fleet& fleet, const Place& place);
// "a, b, and 5 more".
std::string someOf(const std::vector<std::string>& names, size_t total);

}  // namespace clgate::fleet
