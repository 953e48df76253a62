// A judged run, for people and for CI servers.
#pragma once

#include <string>

#include "core/records/run_record.hpp"
#include "gate/store/files.hpp"

namespace clgate {

// What fits a screen beside the next steps and the verdict's line.
std::string summaryText(const RunRecord& run);
const char* verdictWord(Verdict verdict);
// "BLOCKED: reason".
std::string verdictLine(Verdict verdict, const std::string& reason);

std::string junitText(const RunRecord& run);
std::string htmlText(const RunRecord& run);
std::string markdownText(const RunRecord& run);
std::string metricsText(const RunRecord& run);
// An embedded page, with the JSON from which it draws itself.
std::string pageWith(const char* pageName, const std::string& json);

// Writes NAME.json, and the embedded page NAME.html that draws itself from it.
void writeMergedReports(const std::string& name, const std::string& json, const fs::path& folder);

// Writes run.json last, so that a verdict is saved only together with its reports.
void writeReports(const RunRecord& run, const fs::path& folder);

}  // namespace clgate
