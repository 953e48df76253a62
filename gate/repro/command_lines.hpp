// Commands for the user to paste into a shell.
#pragma once

#include <filesystem>

#include "core/records/run_record.hpp"

namespace clgate::repro {

// The `clgate repro` line under a finding of the summary.
struct Hints {
  const RunRecord* run = nullptr;
  std::filesystem::path folder;

  // Empty without a folder, and for a finding that does not block or has no case that failed.
  std::string commandFor(const Finding& finding) const;
};

std::string rerunCommand(const RunRecord& run, const DeviceRecord& device, const CaseRecord& record);

// Quoted where a shell would make anything else of it.
std::string shellWord(const std::string& text);

}  // namespace clgate::repro
