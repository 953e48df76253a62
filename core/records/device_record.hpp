#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "core/records/cards.hpp"
#include "core/records/case_record.hpp"

namespace clgate {

struct Capabilities {
  // By kind: extensions, features, language_versions, il_versions, image_formats.
  std::map<std::string, std::set<std::string>> offers;
  std::map<std::string, uint64_t> limits;
  // Limits that drivers derive from free memory.
  std::map<std::string, uint64_t> memory;

  bool has(const std::string& capability) const {
    return std::ranges::any_of(offers, [&](const auto& kind) { return kind.second.contains(capability); });
  }
};

struct DeviceRecord {
  // Names this device among those listed now. It changes with the driver, so runs are not matched by it.
  std::string key;
  std::string name;
  // The product, where the name is only the chip's, as on ROCm.
  std::string board;
  std::string vendor;
  std::string type;
  std::string version;
  std::string driver_version;
  std::string platform;
  std::string platform_vendor;
  std::string platform_version;
  std::string uuid;
  std::string pci_address;
  bool shares_host_memory = false;
  Capabilities capabilities;
  std::vector<CaseRecord> cases;
  // Advertised, and without an `extension/<name>/` case in any tier.
  std::set<std::string> extensions_without_cases;
  std::optional<CardEvidence> card;
};

// The message of each case that a device did not live to run.
inline constexpr const char* kDeviceWasLost = "the device was lost";

struct DeviceList {
  std::string loader;
  std::vector<DeviceRecord> devices;
  // Why the list may be incomplete.
  std::vector<std::string> problems;
};

}  // namespace clgate
