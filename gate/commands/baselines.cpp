#include <fmt/format.h>

#include <iostream>

#include "gate/commands/commands.hpp"
#include "gate/report/reports.hpp"
#include "gate/store/output_folder.hpp"
#include "gate/store/recordings.hpp"
#include "gate/store/run_file.hpp"
#include "gate/supervise/user_cases.hpp"
#include "gate/verdict/judge.hpp"
#include "gate/verdict/user_cases.hpp"
#include "records/text.hpp"
#include "records/user_cases.hpp"

namespace clgate {
namespace {

// The outputs come first, so that no reader finds a run.json without them.
void storeCopy(const RunRecord& run, const fs::path& from, const fs::path& folder) {
  copyRecordings(run, from, folder);
  writeReports(run, folder);
  dropOtherRecordings(run, folder);
}

}  // namespace

int acceptCommand(const std::string& run, const std::string& out) {
  RunRecord baseline = loadBaseline(run);
  for (const Finding& finding : judge(nullptr, baseline, {}).findings) {
    const bool unwell = finding.kind == FindingKind::unhealthy || finding.kind == FindingKind::no_device;
    if (!unwell && finding.effect != Verdict::none) continue;
    const char* lack = !finding.cases.empty() && isUserCase(finding.cases.front())
                           ? "has not judged all of your cases"
                           : "is unfinished";
    throw std::runtime_error(fmt::format("{} {}, so it cannot be accepted: {}", run,
                                         unwell ? "fails its health checks" : lack, finding.cause));
  }
  checkRecordings(baseline, run);
  baseline.accepted = utcNow();
  const OutputFolder folder(out, OutputFolder::Use::baseline);
  storeCopy(baseline, run, folder.path());

  size_t failures = 0;
  for (const DeviceRecord& device : baseline.devices) {
    failures += std::ranges::count_if(device.cases, isFailure, &CaseRecord::outcome);
  }
  std::cout << summaryText(baseline)
            << printable(
                   fmt::format("ACCEPTED: {} is the baseline, with {} that will not block while unchanged\n",
                               out, counted(failures, "failure")));
  return 0;
}

int compareCommand(const std::string& oldRun, const std::string& newRun, const PolicyOptions& options,
                   const std::string& out) {
  const Policy policy = options.policy();
  const RunRecord baseline = loadBaseline(oldRun);
  checkIsNotBaseline(out, oldRun);
  RunRecord run = loadRun(newRun);
  reviseUserCases(baseline, run, [&](const auto& check, const auto& now, const auto& before) {
    return recordedDifference(check, recordingsOf(newRun) / user::recordedFile(now),
                              recordingsOf(oldRun) / user::recordedFile(before));
  });
  applyJudgement(run, judge(&baseline, run, policy));
  if (out.empty()) return announce(run, {});
  run.baseline = fs::canonical(oldRun);
  run.accepted.clear();
  const OutputFolder folder(out, OutputFolder::Use::run);
  storeCopy(run, newRun, folder.path());
  return announce(run, folder.path());
}

}  // namespace clgate
