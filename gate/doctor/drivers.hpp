// One driver's chain. Its devices are tried through the loader, as applications meet them, and again alone
// only where that fails.
#pragma once

#include "gate/doctor/examination.hpp"
#include "gate/doctor/folders.hpp"

namespace clgate::doctor {

// What an application gets from the loader, with all drivers in one process.
struct LoaderView {
  Probed listing;
  // For each of placesIn(listing.platforms).
  std::vector<Probed> walks;

  // Null where the loader does not list the device.
  const Probed* walkOf(const Platform& platform, size_t device) const;
};

LoaderView viewThroughLoader(const Prober& prober, Depth depth);

// What all drivers' examinations share.
struct SharedInputs {
  const Prober& prober;
  const Loader& loader;
  const Folders& folders;
  // These two come in while the drivers are listed.
  std::shared_future<LoaderView> view;
  std::shared_future<Clues> computeModes;
};

// A driver, as it is in a process that has loaded no other.
struct IsolatedDriver {
  Driver driver;
  // The steps that load it and list its platforms.
  Steps listing;
  // Whether listing it ends in an error, a crash or a hang, which takes the loader's whole list with it.
  bool spoilsListing = false;
  // Devices that work alone, and which the loader does not list, or lists and cannot use.
  std::vector<Place> unlisted;
  std::vector<std::pair<Place, Break>> failingTogether;
};

// Checks a driver's vendor file, library, platforms and devices.
IsolatedDriver listAlone(const Registration& registration, const SharedInputs& shared);
// Checks each device's context, queue, compiler and launch.
void walkDevices(IsolatedDriver& isolated, const SharedInputs& shared);

// The library's and the platforms' names, by which a driver's family is known.
std::string identityOf(const Driver& driver);
std::string shortName(const Driver& driver);
// The name and, where the driver has several devices, the address.
std::string labelOf(const Driver& driver, const Device& device);

}  // namespace clgate::doctor
