// Builds the programs of sweeps, a batch at a time where it can.
#pragma once

#include "suites/sweep/screen.hpp"

namespace clgate::sweep_cases {

// Empty where the device has all that the sweep needs.
std::string lackFor(const Sweep& sweep);

// One program for those of the batch that the device offers.
void buildTogether(const std::vector<Sweep>& batch);

// On a CPU it is staged, unless the sweep is long.
ScreenProgram programFor(const Sweep& sweep, bool isLong);

}  // namespace clgate::sweep_cases
