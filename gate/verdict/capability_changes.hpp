#pragma once

#include <string>
#include <vector>

#include "records/device_record.hpp"

namespace clgate {

struct CapabilityChange {
  // A kind of offer, "limits" or "memory".
  std::string kind;
  std::string name;
  // " 4096 -> 1024", for a number.
  std::string values;

  std::string text() const { return kind + "/" + name + values; }
};

struct CapabilityChanges {
  std::vector<CapabilityChange> gained;
  std::vector<CapabilityChange> lost;
};

CapabilityChanges compareCapabilities(const Capabilities& before, const Capabilities& now,
                                      double memoryTolerance);

}  // namespace clgate
