// Reads a run.json in one pass, without ever holding all of its cases.
#pragma once

#include <nlohmann/json.hpp>

#include "core/records/json.hpp"
#include "core/system/files.hpp"

namespace clgate::fleet {

struct StreamedCases {
  // The ids of those of which there is no more to say.
  std::vector<std::string> passed;
  // Without their logs, warnings and kept bytes.
  std::vector<CaseRecord> others;
};

struct StreamedRun {
  // Each device's list of cases is empty here.
  Json document;
  // For each tested device.
  std::vector<StreamedCases> cases;
};

// Both throw std::invalid_argument where the file is not JSON, or is beyond the limits of a run.
StreamedRun streamRun(const fs::path& file);
// Reads no further than to that field. Empty where the run has none.
std::string startOfRun(const fs::path& file);

}  // namespace clgate::fleet
