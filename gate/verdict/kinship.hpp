// How a tested device stands to its match in the baseline.
#pragma once

#include "core/records/run_record.hpp"

namespace clgate {

struct Kinship {
  bool hasBaseline = false;
  // By its versions and by its files, as a patched driver may keep its version.
  bool sameDriver = false;
  // The same processor and number of cores.
  bool sameKindOfMachine = false;
  bool sameHost = false;

  bool driverChanged() const { return hasBaseline && !sameDriver; }
};

// `baseline` and `before` may be null.
Kinship kinshipOf(const RunRecord* baseline, const DeviceRecord* before, const RunRecord& run,
                  const DeviceRecord& device);

}  // namespace clgate
