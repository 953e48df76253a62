// A fingerprint of the installed drivers, taken from files alone: nothing is loaded, and no device is opened.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "gate/store/files.hpp"

namespace clgate::fleet {

// From a part, such as "driver libpocl.so.2", to what identifies its version.
using Installation = std::map<std::string, std::string>;

// As the loaders would find it in this process's environment. /etc and /sys are looked for under `root`.
Installation currentInstallation(const fs::path& root = "/");

// The parts for libraries that a process loaded with its drivers, less those that any program may load.
Installation loadedParts(const std::set<std::string>& libraries);
// The current installation, with the parts that `earlier` has from loadedParts() looked at again.
Installation currentLike(const Installation& earlier);

// Whether the drivers' files have the same content, wherever they lie. False where either names no driver.
bool holdsTheSameDrivers(const Installation& before, const Installation& now);

// Whether any driver's library was found, without which no change could be seen.
bool holdsADriver(const Installation& installation);

// Such as "driver libpocl.so.2 is gone".
std::vector<std::string> differences(const Installation& before, const Installation& now);

}  // namespace clgate::fleet
