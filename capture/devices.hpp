// Notes which devices a program is given, and hides all but one where it is bound to that one.
#pragma once

#include "capture/hooks.hpp"
#include "core/records/sightings.hpp"

namespace clgate::capture {

Hooks deviceHooks();

const watch::SeenDevice& describe(const Table& next, cl_device_id device);

}  // namespace clgate::capture
