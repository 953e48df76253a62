#include "gate/doctor/unlisted_gpus.hpp"

#include <fmt/format.h>

#include "core/system/text.hpp"
#include "gate/doctor/gpus.hpp"
#include "gate/doctor/linker_trace.hpp"
#include "gate/doctor/system.hpp"

namespace clgate::doctor {
namespace {

std::vector<Device> listedGpus(const std::vector<Driver>& drivers) {
  std::vector<Device> gpus;
  for (const Driver& driver : drivers) {
    for (const Platform& platform : driver.platforms)
      std::ranges::copy_if(platform.devices, std::back_inserter(gpus),
                           [](const Device& device) { return !device.isCpu; });
  }
  return gpus;
}

// Schedulers and containers give a process some of a machine's GPUs on purpose.
std::optional<Diagnosis> someUnlisted(const Vendor& vendor, const std::vector<Device>& gpus, size_t listed) {
  const auto onBus = gpusOnBus(vendor);
  if (listed >= onBus.size()) return std::nullopt;
  Clues clues;
  const bool allHaveAddresses = std::ranges::none_of(
      gpus, [&](const Device& gpu) { return gpu.vendorId == vendor.gpus->pciId && gpu.pciAddress.empty(); });
  for (const BusGpu& gpu : onBus) {
    if (allHaveAddresses && std::ranges::count(gpus, gpu.address, &Device::pciAddress) == 0)
      clues.push_back({"no platform lists " + gpu.address});
  }
  const Clues limits = visibilityLimits(vendor);
  append(clues, limits);
  // If the driver lists one card of a model, it cannot be too old for the others.
  const bool areAlike = onBus.front().model != 0 &&
                        std::ranges::count(onBus, onBus.front().model, &BusGpu::model) == std::ssize(onBus);
  const bool isLost = areAlike && limits.empty() && !inContainer() && !variable("SLURM_JOB_ID");
  clues.push_back({"",
                   inContainer()
                       ? "the others are the host's, and this container was not given them"
                       : "the others are withheld by a scheduler, too old for the driver, or have failed",
                   "if all should be there, read dmesg; clgate run --expect-device blocks on the count"});
  return diagnosed(isLost ? Severity::broken : Severity::warning, Link::device,
                   fmt::format("the PCI bus has {} from {}, and the platforms list {}",
                               counted(onBus.size(), "GPU"), vendor.name, listed),
                   clues);
}

Diagnosis allUnlisted(const Vendor& vendor, const Registry& registry, bool otherGpusAreListed) {
  const bool isTheHosts = inContainer() && !hasOwnNodes(vendor);
  const bool isSpare = otherGpusAreListed && vendor.gpus->mayBeIntegrated;
  Diagnosis found{.severity = isTheHosts || isSpare ? Severity::warning : Severity::broken,
                  .link = Link::device,
                  .title = fmt::format("no platform lists the {} GPU", vendor.name)};
  const std::string folder = registry.folder.empty() ? "the vendor folder" : registry.folder.string();
  Clues causes = whyUnreachable(vendor, "");
  Clues unregistered{
      {fmt::format("no vendor file names {}", vendor.gpus->library),
       "its OpenCL driver is not installed, or not registered",
       fmt::format("install the driver, and write {} in a .icd file in {}", vendor.gpus->library, folder)},
      {.step = vendor.containerToolkit ? containerAdvice(vendor.gpus->library) : ""}};
  append(unregistered, registry.doubts);
  causes.insert(hasOwnNodes(vendor) ? causes.begin() : causes.end(), unregistered.begin(),
                unregistered.end());
  explain(found, causes);
  note(found, signsOfGpus(vendor));
  return found;
}

}  // namespace

std::vector<Diagnosis> unlistedGpus(const std::vector<Driver>& drivers, const Registry& registry) {
  const auto gpus = listedGpus(drivers);
  std::vector<Diagnosis> findings;
  for (const Vendor& vendor : gpuVendors()) {
    const auto isItsDriver = [&](const Driver& driver) { return gpuVendorOf(driver.library) == &vendor; };
    if (const size_t listed = std::ranges::count(gpus, vendor.gpus->pciId, &Device::vendorId); listed > 0) {
      if (auto found = someUnlisted(vendor, gpus, listed)) findings.push_back(*found);
    } else if (!signsOfGpus(vendor).empty() && std::ranges::none_of(drivers, isItsDriver)) {
      findings.push_back(allUnlisted(vendor, registry, !gpus.empty()));
    }
  }
  return findings;
}

}  // namespace clgate::doctor
