// Notes each kernel that is launched, and takes a snapshot of the launches that are chosen.
#pragma once

#include "capture/hooks.hpp"

namespace clgate::capture {

Hooks launchHooks();

// Write the snapshots that had to wait, once the application has waited too.
Hooks waitHooks();

}  // namespace clgate::capture
