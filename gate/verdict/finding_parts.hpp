// Looks up what a finding refers to.
#pragma once

#include <span>

#include "core/records/run_record.hpp"

namespace clgate {

// Empty for a device that does not have the finding.
std::span<const std::string> casesOn(const Finding& finding, const DeviceRecord& device);

struct FindingExample {
  const DeviceRecord& device;
  const CaseRecord& record;
};

// Its first case. Empty where it has none, or the run lacks that one.
std::optional<FindingExample> exampleIn(const RunRecord& run, const Finding& finding);

}  // namespace clgate
