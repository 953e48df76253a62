#include <fmt/format.h>

#include <iostream>

#include "core/casefile/comparison.hpp"
#include "core/casefile/data.hpp"
#include "core/records/user_cases.hpp"
#include "core/system/text.hpp"
#include "gate/commands/commands.hpp"
#include "gate/report/advice.hpp"
#include "gate/report/log.hpp"
#include "gate/report/privacy.hpp"
#include "gate/report/reports.hpp"
#include "gate/store/output_folder.hpp"
#include "gate/store/recordings.hpp"
#include "gate/store/run_file.hpp"
#include "gate/supervise/user_cases.hpp"
#include "gate/verdict/judge.hpp"
#include "gate/verdict/succession.hpp"
#include "gate/verdict/timing_noise.hpp"
#include "gate/verdict/user_cases.hpp"

namespace clgate {
namespace {

// The outputs come first, so that no reader finds a run.json without them.
void storeCopy(const RunRecord& run, const fs::path& from, const fs::path& folder) {
  copyRecordings(run, from, folder);
  writeReports(run, folder);
  dropOtherRecordings(run, folder);
}

// A machine that the run's own policy excused is as the operator wants it.
bool wasWaived(const Finding& finding, const RunRecord& run) {
  return finding.device.empty() && std::ranges::any_of(run.judgement.findings, [&](const Finding& it) {
           return it.kind == FindingKind::waived && it.cause.ends_with(finding.cause);
         });
}

void checkIsSound(const RunRecord& run, const std::string& place) {
  for (const Finding& finding : judge(nullptr, run, {}).findings) {
    const bool unwell = finding.kind == FindingKind::unhealthy || finding.kind == FindingKind::no_device ||
                        (finding.kind == FindingKind::faulty_card && finding.cases.empty());
    if ((!unwell && finding.effect != Verdict::none) || finding.cause == kNothingTested ||
        wasWaived(finding, run))
      continue;
    const char* lack = !finding.cases.empty() && isUserCase(finding.cases.front())
                           ? "has not judged all of your cases"
                           : "is unfinished";
    throw std::runtime_error(fmt::format("{} {}, so it cannot be accepted: {}", place,
                                         unwell ? "fails its health checks" : lack, finding.cause));
  }
  checkRecordings(run, place);
}

void checkDropsNothing(const RunRecord& run, const std::optional<RunRecord>& old,
                       const AcceptOptions& options) {
  std::vector<std::string> lacks = old ? droppedBy(run, *old) : std::vector<std::string>{};
  for (const Finding& finding : run.judgement.findings) {
    if (finding.kind == FindingKind::unexpected || (finding.kind == FindingKind::gone && lacks.empty()))
      lacks.push_back(finding.cause);
  }
  if (lacks.empty()) return;
  for (const std::string& lack : lacks) std::cerr << "  " << firstLine(lack, 2000) << "\n";
  throw std::runtime_error(fmt::format(
      "{} lacks what a baseline had or the run expected ({}{}); give --replace to accept it all the same",
      options.run, firstLine(lacks.front(), 200),
      lacks.size() > 1 ? fmt::format(", and {} more", lacks.size() - 1) : ""));
}

// Gives nothing for a baseline that cannot be read; OutputFolder refuses that folder later.
std::optional<RunRecord> baselineIn(const fs::path& folder) try {
  return loadBaseline(folder / kRunFile);
} catch (const std::runtime_error&) {
  return std::nullopt;
}

void storeBaseline(RunRecord& baseline, const AcceptOptions& options) {
  baseline.accepted = utcNow();
  const OutputFolder folder(options.out, OutputFolder::Use::baseline);
  placePrivateLog(folder.path() / kPrivateLogFile);
  withholdUserText(baseline);
  adviseOnBaseline(baseline, options.out);
  storeCopy(baseline, options.run, folder.path());
}

int adopt(const RunRecord& run, const AcceptOptions& options) {
  RunRecord baseline = loadBaseline(options.out);
  const size_t count = adoptCases(baseline, run, options.filter);
  applyJudgement(baseline, judge(nullptr, baseline, {}));
  storeBaseline(baseline, options);
  std::cout << nextStepsText(baseline.next_steps)
            << printable(fmt::format("ACCEPTED: {} has taken {} from {}, and keeps the others\n", options.out,
                                     counted(count, "case"), options.run));
  return 0;
}

}  // namespace

int acceptCommand(const AcceptOptions& options) {
  RunRecord baseline = loadBaseline(options.run);
  checkIsSound(baseline, options.run);
  if (!options.filter.empty()) return adopt(baseline, options);
  if (!options.replace) {
    const auto old = baselineIn(options.out);
    checkDropsNothing(baseline, old, options);
    if (old) keepIntermittentFailures(baseline, *old);
  }
  storeBaseline(baseline, options);

  size_t failures = 0;
  bool wasLoaded = false;
  for (const DeviceRecord& device : baseline.devices) {
    failures += std::ranges::count_if(device.cases, isFailure, &CaseRecord::outcome);
    wasLoaded = wasLoaded || std::ranges::any_of(device.cases, wasBusy);
  }
  std::cout << summaryText(baseline)
            << (wasLoaded
                    ? "The machine was busy, so these times may not tell whether another driver is slower.\n"
                    : "")
            << nextStepsText(baseline.next_steps)
            << printable(
                   fmt::format("ACCEPTED: {} is the baseline, with {} that will not block while unchanged\n",
                               options.out, counted(failures, "failure")));
  return 0;
}

int compareCommand(const std::string& oldRun, const std::string& newRun, const PolicyOptions& options,
                   const std::string& out) {
  const Policy policy = options.policy();
  const RunRecord baseline = loadBaseline(oldRun);
  checkIsNotBaseline(out, oldRun);
  RunRecord run = loadRun(newRun);
  reviseUserCases(baseline, run, [&](const auto& check, const auto& now, const auto& before) {
    return casefile::Comparison::parse(check).difference(
        casefile::loadRecorded(recordingsOf(newRun) / user::recordedFile(now)),
        casefile::loadRecorded(recordingsOf(oldRun) / user::recordedFile(before)));
  });
  std::optional<OutputFolder> folder;
  if (!out.empty()) {
    const auto use = holdsRunOf(out, newRun) ? OutputFolder::Use::verdict : OutputFolder::Use::run;
    placePrivateLog(folder.emplace(out, use).path() / kPrivateLogFile);
  }
  withholdUserText(run);
  applyJudgement(run, judge(&baseline, run, policy));
  run.baseline = fs::weakly_canonical(fs::absolute(oldRun));
  advise(run, {.place = folder ? out : newRun,
               .holdsVerdict = folder.has_value(),
               .baseline = &baseline,
               .baselinePlace = oldRun,
               .policyOptions = options.words()});
  if (!folder) return announce(run, {});
  run.policy = policy.text;
  run.strict = policy.strict;
  run.accepted.clear();
  storeCopy(run, newRun, folder->path());
  return announce(run, folder->path());
}

}  // namespace clgate
