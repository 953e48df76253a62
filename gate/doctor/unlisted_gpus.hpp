// GPUs that the system shows and no platform lists.
#pragma once

#include "gate/doctor/examination.hpp"

namespace clgate::doctor {

// Leaves out a GPU whose vendor's driver has a broken link already.
std::vector<Diagnosis> unlistedGpus(const std::vector<Driver>& drivers, const Registry& registry);

}  // namespace clgate::doctor
