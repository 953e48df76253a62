// Drivers that work alone, and not in one process with the loader and the others.
#pragma once

#include "gate/doctor/drivers.hpp"

namespace clgate::doctor {

void checkCoexistence(std::vector<IsolatedDriver>& isolatedDrivers, const SharedInputs& shared,
                      std::vector<Diagnosis>& machine);

}  // namespace clgate::doctor
