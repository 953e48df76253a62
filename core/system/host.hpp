#pragma once

#include <cstdint>
#include <string>

namespace clgate {

uint64_t installedHostBytes();
// What is installed, or less where a control group or a resource limit says so.
uint64_t usableHostBytes();
// What is usable, less what other programs hold now.
uint64_t freeHostBytes();

// The model's name; empty where the system does not give one.
std::string hostProcessor();

}  // namespace clgate
