// A judged run, for people and for CI servers.
#pragma once

#include <string>

#include "core/records/run_record.hpp"
#include "gate/store/files.hpp"

namespace clgate {

// What fits a screen, without the verdict's line. Given the run's folder, it says how to get reproducers.
std::string summaryText(const RunRecord& run, const fs::path& folder = {});
// "BLOCKED: reason".
std::string verdictLine(Verdict verdict, const std::string& reason);

std::string junitText(const RunRecord& run);
std::string htmlText(const RunRecord& run);
std::string metricsText(const RunRecord& run);
// An embedded page, with the JSON from which it draws itself.
std::string pageWith(const char* pageName, const std::string& json);

// The name, and where several devices share it, what tells this one apart.
std::string deviceLabel(const RunRecord& run, const DeviceRecord& device);

// Writes run.json last, so that a verdict is saved only together with its reports.
void writeReports(const RunRecord& run, const fs::path& folder);

}  // namespace clgate
