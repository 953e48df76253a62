// What the system says about its GPUs, without asking a driver.
#pragma once

#include <span>

#include "gate/doctor/clue.hpp"
#include "gate/doctor/probe.hpp"

namespace clgate::doctor {

struct GpuVendor {
  const char* name;
  unsigned pciId;
  // Its OpenCL driver's library, and a glob for that under any name.
  const char* library;
  const char* libraryGlob;
  std::vector<std::string> kernelModules;
  // Globs under /dev, of which each must match a node.
  std::vector<std::string> nodes;
  std::vector<std::string> visibilityVariables;
  const char* containerOptions;
};

std::span<const GpuVendor> gpuVendors();
const GpuVendor& nvidia();
// Null for a CPU driver, for Mesa, and for one that is not known.
const GpuVendor* vendorOfLibrary(const std::string& library);

struct BusGpu {
  std::string address;
  // The kernel module that drives it.
  std::string module;
  unsigned long model = 0;
};

// Without virtual functions, and cards that are set aside for a virtual machine.
std::vector<BusGpu> gpusOnBus(const GpuVendor& vendor);
// Whether this system has a node that only this vendor's GPUs have. A container's /sys shows the host's.
bool hasOwnNodes(const GpuVendor& vendor);
// Where the GPUs show, such as "0000:3b:00.0 on the PCI bus". Empty where nothing shows one.
Clues signsOfGpus(const GpuVendor& vendor);

// Why the vendor's driver may see no GPU. `libraryPath` is the driver's real path, if it loads.
Clues whyUnreachable(const GpuVendor& vendor, const std::string& libraryPath);
// The visibility variables that are set.
Clues visibilityLimits(const GpuVendor& vendor);
// Where NVIDIA's kernel module and library are of different versions.
Clues versionMismatch(const std::string& libraryPath);
// NVIDIA's GPUs whose compute mode refuses a second process, or any.
Clues restrictiveComputeModes(const Prober& prober);

}  // namespace clgate::doctor
