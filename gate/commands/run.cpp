#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/utsname.h>

#include <future>
#include <thread>

#include "core/records/protocol.hpp"
#include "core/records/user_cases.hpp"
#include "core/system/host.hpp"
#include "core/system/text.hpp"
#include "gate/commands/commands.hpp"
#include "gate/doctor/background_check.hpp"
#include "gate/fleet/installation.hpp"
#include "gate/report/log.hpp"
#include "gate/report/progress.hpp"
#include "gate/report/reports.hpp"
#include "gate/store/output_folder.hpp"
#include "gate/store/recordings.hpp"
#include "gate/store/run_file.hpp"
#include "gate/supervise/device_run.hpp"
#include "gate/supervise/discovery.hpp"
#include "gate/supervise/interrupt.hpp"
#include "gate/supervise/user_cases.hpp"
#include "gate/verdict/device_match.hpp"
#include "gate/verdict/judge.hpp"
#include "gate/verdict/user_cases.hpp"

namespace clgate {
namespace {

using Clock = std::chrono::steady_clock;

constexpr Seconds kCaseLimit{60};
constexpr Seconds kNightlyCaseLimit{300};

std::string placeForRecord(const std::string& path) {
  return path.empty() ? "" : fs::canonical(path).string();
}

Host thisHost(const std::string& givenName) {
  utsname system{};
  uname(&system);
  return {givenName.empty() ? system.nodename : givenName,
          fmt::format("{} {} {}", system.sysname, system.release, system.machine),
          std::thread::hardware_concurrency(),
          hostProcessor(),
          usableHostBytes(),
          freeHostBytes()};
}

RunRecord newRun(const RunOptions& options, const std::vector<PlannedCase>& catalog) {
  std::string ids;
  for (const PlannedCase& planned : catalog) {
    if (!isUserCase(planned.id)) ids += planned.id + name(planned.tier);
  }
  Selection selection = options.selection;
  selection.cases = placeForRecord(selection.cases);
  return {.judgement = {.reason = "the run has not finished"},
          .started = utcNow(),
          .host = thisHost(options.hostName),
          .clgate_version = CLGATE_VERSION,
          .catalog = digest(ids),
          .command = options.command,
          .selection = selection,
          .baseline = placeForRecord(options.baseline)};
}

RunSettings settingsFrom(const RunOptions& options, std::vector<PlannedCase> plan) {
  const Selection& selection = options.selection;
  std::erase_if(plan,
                [&](const PlannedCase& planned) { return !selects(selection, planned.id, planned.tier); });
  if (std::ranges::none_of(plan,
                           [&](const auto& planned) { return globMatches(selection.filter, planned.id); })) {
    throw std::runtime_error(
        fmt::format("the filter \"{}\" matches no case of the {} tier; `clgate cases` lists them",
                    selection.filter, name(selection.tier)));
  }
  const Seconds usualLimit = selection.tier == Tier::nightly ? kNightlyCaseLimit : kCaseLimit;
  RunSettings settings{.plan = std::move(plan),
                       .caseLimit = options.caseTimeout > 0 ? Seconds(options.caseTimeout) : usualLimit,
                       .jobs = options.jobs,
                       .failFast = options.failFast,
                       .policy = options.policy.policy(),
                       .knownIssues = shippedKnownIssues()};
  for (const std::string& file : options.knownIssueFiles) {
    std::ranges::move(readKnownIssues(TomlTable::load(file)), std::back_inserter(settings.knownIssues));
  }
  return settings;
}

// Every planned case has a record from the start, so that a run that is cut short shows what it lacks.
void addDevices(RunRecord& run, DeviceList list, const std::vector<PlannedCase>& plan) {
  run.loader = list.loader;
  run.listing_problems = list.problems;
  for (DeviceRecord& device : list.devices) {
    if (!deviceMatches(run.selection.device, device)) {
      run.untested_devices.push_back(std::move(device));
      continue;
    }
    for (const PlannedCase& planned : plan) {
      device.cases.push_back({.id = planned.id,
                              .tier = planned.tier,
                              .message = "the run ended before this case",
                              .rule = planned.rule});
    }
    run.devices.push_back(std::move(device));
  }
}

// Saves the results as they come, spending at most a hundredth of the time on that.
void watch(LiveRun& live, std::future<bool>& work, const fs::path& folder, size_t total) {
  Progress progress(total);
  std::optional<size_t> savedRevision;
  auto nextSave = Clock::now();
  do {
    std::unique_lock lock(live.mutex);
    progress.show(live.casesDone, live.currentDevice, live.currentCase);
    const auto begun = Clock::now();
    if (savedRevision == live.revision || begun < nextSave) continue;
    savedRevision = live.revision;
    const RunRecord snapshot = live.run;
    lock.unlock();
    writeAtomically(folder / kRunFile, runText(snapshot));
    checkLog();
    nextSave = Clock::now() + 100 * (Clock::now() - begun);
  } while (work.wait_for(std::chrono::milliseconds(100)) != std::future_status::ready);
}

bool supervise(LiveRun& live, const RunRecord* baseline, const RunSettings& settings,
               const fs::path& folder) {
  auto work = std::async(std::launch::async, runDevices, std::ref(live), baseline, std::cref(settings));
  try {
    watch(live, work, folder, settings.plan.size() * live.run.devices.size());
  } catch (...) {
    requestStop();
    throw;
  }
  return work.get();
}

}  // namespace

void withdrawVerdict(const fs::path& out, const std::vector<std::string>& inputs, const RunOptions& options,
                     const std::string& why) try {
  for (const std::string& input : inputs) checkIsNotBaseline(out, input);
  const RunRecord earlier = loadRun(out / kRunFile);
  if (earlier.judgement.verdict == Verdict::none) return;
  const OutputFolder folder(out, OutputFolder::Use::run);
  const RunRecord failed{
      .judgement = {.reason = why, .findings = {{FindingKind::not_run, Verdict::none, "", why}}},
      .started = utcNow(),
      .host = earlier.host,
      .clgate_version = CLGATE_VERSION,
      .command = options.command,
      .selection = earlier.selection};
  writeReports(failed, folder.path());
  dropOtherRecordings(failed, folder.path());
} catch (const std::exception& obstacle) {
  // The folder holds no run, or a baseline, or another clgate is writing to it.
  logLine(obstacle.what());
}

int runCommand(const RunOptions& options) {
  const auto begun = Clock::now();
  std::optional<RunRecord> loaded;
  if (!options.baseline.empty()) {
    loaded = loadBaseline(options.baseline);
    checkIsNotBaseline(options.out, options.baseline);
  }
  const RunRecord* baseline = loaded ? &*loaded : nullptr;
  const auto catalog = discoverCases(options.selection.cases);
  RunSettings settings = settingsFrom(options, catalog);

  LiveRun live{.run = newRun(options, catalog)};
  RunRecord& run = live.run;
  const OutputFolder folder(options.out, OutputFolder::Use::run);
  writeAtomically(folder.path() / kRunFile, runText(run));
  settings.environment = userCaseEnvironment(run, options.record ? folder.path() : fs::path());
  settings.environment[protocol::kTierVariable] = name(run.selection.tier);
  writeAtomically(folder.path() / kMetricsFile, metricsText(run));
  openLog(folder.path() / kLogFile);
  placePrivateLog(folder.path() / kPrivateLogFile);
  logLine(fmt::format("clgate {}: {}", CLGATE_VERSION, fmt::join(options.command, " ")));

  addDevices(run, discoverDevices(settings.caseLimit), settings.plan);
  // After the listing, which may have loaded a kernel module.
  run.installation = fleet::currentInstallation();
  doctor::BackgroundCheck backgroundCheck(settings.caseLimit);
  settings.awaitQuiet = [&] { backgroundCheck.awaitListing(); };
  // A missing device or a lost extension needs no case to confirm it.
  if (settings.failFast && judge(baseline, run, settings.policy).verdict == Verdict::blocked) requestStop();
  run.finished = supervise(live, baseline, settings, folder.path());
  run.interrupted = wasInterrupted();
  run.finished = run.finished && !run.interrupted;
  run.seconds = Seconds(Clock::now() - begun).count();
  if (baseline != nullptr) {
    addUserCasesNotGiven(*baseline, run);
    // So that this run can be the next baseline.
    copyRecordings(run, options.baseline, folder.path());
  }
  dropOtherRecordings(run, folder.path());

  backgroundCheck.advise(run, judge(baseline, run, settings.policy));
  applyJudgement(run, judge(baseline, run, settings.policy));
  logLine(verdictLine(run.judgement.verdict, run.judgement.reason));
  checkLog();
  writeReports(run, folder.path());
  return announce(run, folder.path());
}

}  // namespace clgate
