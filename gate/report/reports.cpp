#include "gate/report/reports.hpp"

#include <fmt/format.h>

#include "core/system/text.hpp"
#include "gate/store/output_folder.hpp"
#include "gate/store/run_file.hpp"

namespace clgate {

const char* verdictWord(Verdict verdict) {
  return std::array{"APPROVED", "BLOCKED", "NO VERDICT"}.at(static_cast<size_t>(verdict));
}

std::string verdictLine(Verdict verdict, const std::string& reason) {
  std::string line = printable(reason);
  std::ranges::replace(line, '\n', ' ');
  return fmt::format("{}: {}", verdictWord(verdict), line);
}

void writeMergedReports(const std::string& name, const std::string& json, const fs::path& folder) {
  createFolder(folder);
  writeAtomically(folder / (name + ".html"), pageWith((name + ".html").c_str(), json));
  writeAtomically(folder / (name + ".json"), json);
}

void writeReports(const RunRecord& run, const fs::path& folder) {
  writeAtomically(folder / kReportFile, htmlText(run));
  writeAtomically(folder / kJunitFile, junitText(run));
  writeAtomically(folder / kSummaryFile, markdownText(run));
  writeAtomically(folder / kMetricsFile, metricsText(run));
  writeAtomically(folder / kRunFile, runText(run));
}

}  // namespace clgate
