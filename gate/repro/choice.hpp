// Which of a run's records the user means.
#pragma once

#include "core/records/run_record.hpp"

namespace clgate::repro {

struct Choice {
  const DeviceRecord* device;
  const CaseRecord* record;
};

// The case on the first matching device where it failed. Throws where there is none, with the nearest ids for
// one that is unknown.
Choice chooseFailure(const RunRecord& run, const std::string& id, const std::string& devicePattern);

}  // namespace clgate::repro
