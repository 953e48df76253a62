// What the suite offers and what the machine has, each asked of a child.
#pragma once

#include <vector>

#include "core/records/device_record.hpp"
#include "gate/supervise/suite_process.hpp"

namespace clgate {

// Loading the drivers of a machine with many GPUs takes this long, however short a case may be.
inline constexpr Seconds kLeastStartLimit{10};

// Every built-in case, and those in the folder `userCases`: health first, and the process cases last. Where
// the folder's files have problems, prints them all and throws.
std::vector<PlannedCase> discoverCases(const std::string& userCases = "");

// Its child loads the drivers from the start, while the caller does other work.
class DeviceDiscovery {
 public:
  explicit DeviceDiscovery(Environment changes = {});
  // A crash or hang is one of the list's problems.
  DeviceList await(Seconds limit);

 private:
  void start();

  Environment changes_;
  std::optional<SuiteProcess> child_;
};

}  // namespace clgate
