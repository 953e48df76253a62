#pragma once

#include "gate/store/files.hpp"

namespace clgate {

inline constexpr const char* kJunitFile = "junit.xml";
inline constexpr const char* kReportFile = "report.html";
inline constexpr const char* kSummaryFile = "summary.md";
inline constexpr const char* kMetricsFile = "metrics.prom";
inline constexpr const char* kLogFile = "clgate.log";
// Hidden, so that globs and CI servers' uploads pass it over.
inline constexpr const char* kPrivateLogFile = ".private.log";
inline constexpr const char* kEarlierFolder = "earlier";

// A folder that this process alone writes a run into. The files of an earlier run there go to
// earlier/<its start>/, compressed; a file of another program's that has one of our names is an error.
class OutputFolder {
 public:
  // `verdict` is for the run that is there, judged again. Its logs then stay.
  enum class Use { run, verdict, baseline };

  // An empty path gives a new folder in clgate-runs/.
  OutputFolder(fs::path path, Use use);
  ~OutputFolder();
  OutputFolder(const OutputFolder&) = delete;
  OutputFolder& operator=(const OutputFolder&) = delete;

  const fs::path& path() const { return path_; }

 private:
  void archiveEarlierRun(Use use) const;

  fs::path path_;
  int lock_ = -1;
};

}  // namespace clgate
