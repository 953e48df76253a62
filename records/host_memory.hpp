#pragma once

#include <cstdint>

namespace clgate {

// The machine's memory, or less where a control group or a resource limit says so.
uint64_t usableHostBytes();

}  // namespace clgate
