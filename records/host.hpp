#pragma once

#include <cstdint>
#include <string>

namespace clgate {

// The machine's memory, or less where a control group or a resource limit says so.
uint64_t usableHostBytes();

// The model's name; empty where the system does not give one.
std::string hostProcessor();

}  // namespace clgate
