// Pairs the devices of two runs by what they are.
#pragma once

#include <list>
#include <map>
#include <vector>

#include "core/records/run_record.hpp"

namespace clgate {

struct DeviceMatch {
  // From a device of the new run, tested or not, to its like in the baseline.
  std::map<const DeviceRecord*, const DeviceRecord*> baselineOf;
  // Of the new run: each could be any of several that differ.
  std::vector<const DeviceRecord*> ambiguous;
  // Of the new run: a card, or a part of one, that was divided in another way in the baseline.
  std::vector<const DeviceRecord*> redivided;
  // Of the baseline.
  std::vector<const DeviceRecord*> gone;
  // Cards that the baseline listed and did not test, with the results of an identical one that it did.
  std::list<DeviceRecord> twins;

  const DeviceRecord* find(const DeviceRecord& now) const {
    return baselineOf.contains(&now) ? baselineOf.at(&now) : nullptr;
  }
};

DeviceMatch matchDevices(const RunRecord& baseline, const RunRecord& now);

}  // namespace clgate
