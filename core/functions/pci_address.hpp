// A card's place on the PCI bus, as drivers give it and as sysfs writes it.
#pragma once

#include <CL/cl_ext.h>
#include <fmt/format.h>

#include <array>
#include <string>
#include <string_view>

namespace clgate {

inline std::string pciAddressOf(const cl_device_pci_bus_info_khr& bus) {
  return fmt::format("{:04x}:{:02x}:{:02x}.{:x}", bus.pci_domain, bus.pci_bus, bus.pci_device,
                     bus.pci_function);
}

// The answer to CL_DEVICE_TOPOLOGY_AMD, which ROCm has in place of the Khronos extension.
using AmdTopology = std::array<cl_uchar, 24>;

// Without a domain, so that several cards may have one address. Empty for another bus.
inline std::string pciAddressOf(const AmdTopology& topology) {
  return topology[0] == 1 ? fmt::format("{:02x}:{:02x}.{:x}", topology[21], topology[22], topology[23]) : "";
}

// Without the function, by which AMD numbers the partitions of a card.
inline std::string_view slotOf(std::string_view address) { return address.substr(0, address.rfind('.')); }

// Either address may lack its domain.
inline bool mayShareSlot(std::string_view one, std::string_view other) {
  return !one.empty() && !other.empty() &&
         (slotOf(one).ends_with(slotOf(other)) || slotOf(other).ends_with(slotOf(one)));
}

}  // namespace clgate
