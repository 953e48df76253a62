#pragma once

#include <cstdint>
#include <string>

namespace clgate {

uint64_t installedHostBytes();
// Less where a control group or a resource limit says so.
uint64_t usableHostBytes();
// Less what other programs hold now.
uint64_t freeHostBytes();

// The model's name; empty where the system does not give one.
std::string hostProcessor();

}  // namespace clgate
