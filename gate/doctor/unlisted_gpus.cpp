#include "gate/doctor/unlisted_gpus.hpp"

#include <fmt/format.h>

#include "core/functions/pci_address.hpp"
#include "core/records/card_survey.hpp"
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

// Empty unless each device tells an address that is on this bus.
std::vector<std::string> emptySlots(const std::vector<BusGpu>& onBus, const std::vector<Device>& listed) {
  const auto isAt = [](const Device& device, const BusGpu& gpu) {
    return mayShareSlot(device.pciAddress, gpu.address);
  };
  for (const Device& device : listed) {
    if (std::ranges::none_of(onBus, std::bind_front(isAt, device))) return {};
  }
  std::vector<std::string> addresses;
  for (const BusGpu& gpu : onBus) {
    if (std::ranges::none_of(listed, [&](const Device& device) { return isAt(device, gpu); }))
      addresses.push_back(gpu.address);
  }
  return addresses;
}

// Beside a part of a card, OpenCL says nothing of the other cards, so the vendor's own library is asked.
std::optional<Diagnosis> silentBesideParts(const Vendor& vendor, const std::vector<BusGpu>& onBus) {
  if (inContainer() || variable("SLURM_JOB_ID")) return std::nullopt;
  const CardSurvey survey = surveyCards(kUsualLimit, "");
  Diagnosis found =
      diagnosed(Severity::broken, Link::device,
                fmt::format("a GPU from {} is on the PCI bus, and does not answer", vendor.name),
                {{"", "it has failed", "read dmesg"}});
  const auto answers = [&](const BusGpu& gpu) {
    return std::ranges::count(survey.cards, gpu.address, &SurveyedCard::pci_address) > 0;
  };
  for (const BusGpu& gpu : onBus) {
    // A card of another model may be too old for the driver.
    const auto isLikeIt = [&](const BusGpu& other) { return other.model == gpu.model && answers(other); };
    if (!answers(gpu) && std::ranges::any_of(onBus, isLikeIt)) found.devices.push_back(gpu.address);
  }
  return found.devices.empty() ? std::nullopt : std::optional(found);
}

// Schedulers and containers give a process some of a machine's GPUs on purpose.
std::optional<Diagnosis> someUnlisted(const Vendor& vendor, const std::vector<Device>& devices) {
  const auto onBus = gpusOnBus(vendor);
  if (std::ranges::any_of(devices, isNamedAsPart, &Device::name)) return silentBesideParts(vendor, onBus);
  // A card may be several devices, and cards in different domains may tell one address.
  const auto missing = emptySlots(onBus, devices);
  const size_t listed = std::min(devices.size(), onBus.size() - missing.size());
  if (listed == onBus.size()) return std::nullopt;
  Clues clues;
  for (const std::string& address : missing) clues.push_back({"no platform lists " + address});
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
  Diagnosis found = diagnosed(isLost ? Severity::broken : Severity::warning, Link::device,
                              fmt::format("the PCI bus has {} from {}, and the platforms list {}",
                                          counted(onBus.size(), "GPU"), vendor.name, listed),
                              clues);
  if (isLost) found.devices = missing;
  return found;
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
    std::vector<Device> its = gpus;
    std::erase_if(its, [&](const Device& gpu) { return gpu.vendorId != vendor.gpus->pciId; });
    if (!its.empty()) {
      if (auto found = someUnlisted(vendor, its)) findings.push_back(*found);
    } else if (!signsOfGpus(vendor).empty() && std::ranges::none_of(drivers, isItsDriver)) {
      findings.push_back(allUnlisted(vendor, registry, !gpus.empty()));
    }
  }
  return findings;
}

}  // namespace clgate::doctor
