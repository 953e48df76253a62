// What the system says about its GPUs, without asking a driver. Each Vendor given here must have `gpus`.
#pragma once

#include "gate/doctor/clue.hpp"
#include "gate/doctor/probe.hpp"
#include "gate/vendors/vendors.hpp"

namespace clgate::doctor {

struct BusGpu {
  std::string address;
  // The kernel module that drives it.
  std::string module;
  unsigned long model = 0;
};

// Without virtual functions, and cards that are set aside for a virtual machine.
std::vector<BusGpu> gpusOnBus(const Vendor& vendor);
// Whether this system has a node that only this vendor's GPUs have. A container's /sys shows the host's.
bool hasOwnNodes(const Vendor& vendor);
// Where the GPUs show, such as "0000:3b:00.0 on the PCI bus". Empty where nothing shows one.
Clues signsOfGpus(const Vendor& vendor);

// Why the vendor's driver may see no GPU. `libraryPath` is the driver's real path, if it loads.
Clues whyUnreachable(const Vendor& vendor, const std::string& libraryPath);
// The visibility variables that are set.
Clues visibilityLimits(const Vendor& vendor);
// Where a kernel module and a library that must match are of different versions.
Clues versionMismatch(const std::string& libraryPath);
// The GPUs whose compute mode refuses a second process, or any.
Clues restrictiveComputeModes(const Prober& prober);

}  // namespace clgate::doctor
