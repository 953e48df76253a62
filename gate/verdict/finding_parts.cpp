#include "gate/verdict/finding_parts.hpp"

namespace clgate {

std::span<const std::string> casesOn(const Finding& finding, const DeviceRecord& device) {
  if (finding.device == device.key) return finding.cases;
  const auto other = finding.other_devices.find(device.key);
  if (other == finding.other_devices.end()) return {};
  return other->second;
}

std::optional<FindingExample> exampleIn(const RunRecord& run, const Finding& finding) {
  const auto device = std::ranges::find(run.devices, finding.device, &DeviceRecord::key);
  if (device == run.devices.end() || finding.cases.empty()) return std::nullopt;
  const auto record = std::ranges::find(device->cases, finding.cases.front(), &CaseRecord::id);
  if (record == device->cases.end()) return std::nullopt;
  return FindingExample{*device, *record};
}

}  // namespace clgate
