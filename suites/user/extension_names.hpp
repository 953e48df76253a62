#pragma once

#include <string>

#include "core/records/device_record.hpp"

namespace clgate::user {

// The extension or feature macro that a name is a misspelling of. Empty where the name is registered
// with Khronos, or is far from any that is registered or offered, as a vendor's new one would be.
std::string likelyMeant(const std::string& capability, const Capabilities& offered);

}  // namespace clgate::user
