#include "gate/verdict/card_identity.hpp"

#include <fmt/format.h>

#include "core/functions/pci_address.hpp"
#include "core/system/text.hpp"

namespace clgate {

DevicePointers listedDevices(const RunRecord& run) {
  DevicePointers all;
  for (const DeviceRecord& device : run.devices) all.push_back(&device);
  for (const DeviceRecord& device : run.untested_devices) all.push_back(&device);
  return all;
}

size_t distinctDeviceCount(const DevicePointers& devices) {
  constexpr size_t kBusAndDevice = std::string_view("3b:00").size();
  size_t count = 0;
  std::map<std::string_view, std::map<std::string, size_t>> bySlotAndDriver;
  for (const DeviceRecord* device : devices) {
    std::string_view slot = slotOf(device->pci_address);
    // Not every driver tells the domain.
    slot.remove_prefix(slot.size() - std::min(slot.size(), kBusAndDevice));
    if (slot.empty())
      ++count;
    else
      ++bySlotAndDriver[slot][device->platform + device->platform_version + device->driver_version];
  }
  for (const auto& [slot, byDriver] : bySlotAndDriver) {
    size_t most = 0;
    for (const auto& [driver, listed] : byDriver) most = std::max(most, listed);
    count += most;
  }
  return count;
}

std::string placeAmong(const DevicePointers& devices, const DeviceRecord& device) {
  const auto isUnique = [&](const std::string DeviceRecord::*field) {
    return std::ranges::count_if(devices, [&](const DeviceRecord* other) {
             return other->name == device.name && other->*field == device.*field;
           }) <= 1;
  };
  if (isUnique(&DeviceRecord::name)) return "";
  for (const auto field : {&DeviceRecord::pci_address, &DeviceRecord::uuid}) {
    if (!(device.*field).empty() && isUnique(field)) return firstLine(device.*field);
  }
  return firstLine(device.key);
}

std::string labelAmong(const DevicePointers& devices, const DeviceRecord& device) {
  const std::string place = placeAmong(devices, device);
  return firstLine(device.name, 80) + (place.empty() ? "" : fmt::format(" [{}]", place));
}

}  // namespace clgate
