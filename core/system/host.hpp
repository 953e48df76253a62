#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace clgate {

uint64_t installedHostBytes();
// What is installed, or less where a control group or a resource limit says so.
uint64_t usableHostBytes();
// What is usable, less what other programs hold now.
uint64_t freeHostBytes();

// The numbers of those that this thread may run on; empty on a machine with more than a mask holds.
std::vector<int> allowedCores();
// How many those are, or fewer where a control group has a quota.
unsigned usableCores(const std::string& root = "/");

// The model's name or, on Arm, its maker's and part's numbers.
std::string hostProcessor();

}  // namespace clgate
