// A policy as the TOML that loadPolicy reads. What has its default value is left out.
#pragma once

#include "gate/policy/policy.hpp"

namespace clgate {

std::string policyText(const Policy& policy);
std::string waiverText(const Waiver& waiver);

}  // namespace clgate
