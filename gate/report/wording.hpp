// The phrases that the terminal, summary.md and the page share. Each is one printable line.
#pragma once

#include <span>

#include "core/records/run_record.hpp"

namespace clgate {

// The name, and where several devices share it, what tells this one apart.
std::string deviceLabel(const RunRecord& run, const DeviceRecord& device);

// Identical cards under one driver, and the driver that they had in the baseline.
struct DriverLine {
  // "8 x NVIDIA H100"
  std::string devices;
  // "NVIDIA CUDA 570.1 -> 580.2"
  std::string driver;
};

std::vector<DriverLine> driverLines(const RunRecord& run);

// "regressed: 16 cases in sync/mirror, on Card [3]"; may be empty.
std::string extentOf(const Finding& finding, const RunRecord& run);
// "  (text)", or nothing for no text.
std::string inBrackets(const std::string& text);

// What the example showed; empty where the cause says it all.
std::vector<std::string> exampleLines(const Finding& finding);

// The first of the run's findings: those that block or withhold the verdict.
std::span<const Finding> findingsInTheWay(const RunRecord& run);

// "3 new feature, 2 invalid use".
std::string countsByLabel(std::span<const Finding> findings);
// "6323 cases: 5012 pass, 620 fail, ...; 278 failing on both, 81 fixed", of all devices.
std::string caseCounts(const RunRecord& run);

// Whether caseCounts tells all that a summary needs of it.
bool isOnlyCounted(const Finding& finding);

}  // namespace clgate
