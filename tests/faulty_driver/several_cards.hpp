// For faults that make the real driver's devices pass for a machine's cards. PoCL has as many devices as
// POCL_DEVICES names.
#pragma once

#include <vector>

#include "tests/faulty_driver/fault.hpp"

namespace faulty {

// Its place in the real driver's list.
size_t cardNumberOf(cl_device_id device);
std::vector<size_t> allCardNumbers();

// Those at the places that a variable such as "2,0" names, in its order; all where it is not set.
std::vector<size_t> chosenBy(const char* variable, const std::vector<size_t>& cards);

// The platform then has these cards, as GPUs, and no other device.
void listOnly(const std::vector<size_t>& cards);

}  // namespace faulty
