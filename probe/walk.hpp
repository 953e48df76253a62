#pragma once

#include "probe/listing.hpp"

namespace clgate::probe {

// Makes a context and a queue, and builds and runs a kernel that no cache has seen.
void walk(const Platform& platform, cl_device_id device);

}  // namespace clgate::probe
