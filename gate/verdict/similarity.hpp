// What a tested device has in common with its match in the baseline.
#pragma once

#include "core/records/run_record.hpp"

namespace clgate {

struct BaselineSimilarity {
  bool hasBaseline = false;
  // By its versions and by its files, as a patched driver may keep its version.
  bool sameDriver = false;
  // The same processor and number of cores.
  bool sameKindOfMachine = false;
  bool sameHost = false;

  bool driverChanged() const { return hasBaseline && !sameDriver; }
};

// `baseline` and `before` may be null.
BaselineSimilarity similarityOf(const RunRecord* baseline, const DeviceRecord* before, const RunRecord& run,
                                const DeviceRecord& device);

}  // namespace clgate
