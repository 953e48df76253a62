#include <fmt/format.h>

#include <iostream>

#include "gate/commands/commands.hpp"
#include "gate/report/reports.hpp"
#include "gate/store/output_folder.hpp"
#include "gate/store/run_file.hpp"
#include "gate/verdict/judge.hpp"
#include "records/text.hpp"

namespace clgate {

int acceptCommand(const std::string& run, const std::string& out) {
  RunRecord baseline = loadBaseline(run);
  for (const Finding& finding : judge(nullptr, baseline, {}).findings) {
    const bool unwell = finding.kind == FindingKind::unhealthy || finding.kind == FindingKind::no_device;
    if (!unwell && finding.effect != Verdict::none) continue;
    throw std::runtime_error(fmt::format("{} {}, so it cannot be accepted: {}", run,
                                         unwell ? "fails its health checks" : "is unfinished",
                                         finding.cause));
  }
  baseline.accepted = utcNow();
  const OutputFolder folder(out, OutputFolder::Use::baseline);
  writeReports(baseline, folder.path());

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
  applyJudgement(run, judge(&baseline, run, policy));
  if (out.empty()) return announce(run, {});
  run.accepted.clear();
  const OutputFolder folder(out, OutputFolder::Use::run);
  writeReports(run, folder.path());
  return announce(run, folder.path());
}

}  // namespace clgate
