// A merged fleet, for people and for programs.
#pragma once

#include "gate/fleet/fleet.hpp"

namespace clgate::fleet {

// One line: how many machines, the widest cause, and the runs' tiers and filters.
std::string fleetReason(const Fleet& fleet);
std::vector<std::string> fleetSteps(const Fleet& fleet);
// Without the next steps and the verdict's line.
std::string fleetText(const Fleet& fleet);
std::string fleetJson(const Fleet& fleet);

// Such as "this one card (1 of 16)", or "every machine with this driver (12)".
std::string spreadText(const Spread& spread, bool ofAGroup);
std::string placeText(const Fleet& fleet, const Place& place);

}  // namespace clgate::fleet
