#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/resource.h>
#include <sys/utsname.h>

#include <future>
#include <random>
#include <thread>

#include "core/records/protocol.hpp"
#include "core/records/user_cases.hpp"
#include "core/system/host.hpp"
#include "core/system/text.hpp"
#include "gate/commands/commands.hpp"
#include "gate/doctor/background_check.hpp"
#include "gate/fleet/installation.hpp"
#include "gate/random/reduction.hpp"
#include "gate/report/advice.hpp"
#include "gate/report/log.hpp"
#include "gate/report/progress.hpp"
#include "gate/report/reports.hpp"
#include "gate/store/output_folder.hpp"
#include "gate/store/recordings.hpp"
#include "gate/store/run_file.hpp"
#include "gate/supervise/card_watch.hpp"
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

constexpr Seconds kCaseLimit{user::kUsualTimeLimit};
constexpr Seconds kNightlyCaseLimit{300};

std::string placeForRecord(const std::string& path) {
  return path.empty() ? "" : fs::weakly_canonical(fs::absolute(path)).string();
}

Host thisHost(const std::string& givenName) {
  utsname system{};
  uname(&system);
  return {givenName.empty() ? system.nodename : givenName,
          fmt::format("{} {} {}", system.sysname, system.release, system.machine),
          std::thread::hardware_concurrency(),
          static_cast<unsigned>(allowedCores().size()),
          hostProcessor(),
          usableHostBytes(),
          freeHostBytes()};
}

// A driver that cannot map its compiler crashes, through no fault of its own.
void checkAddressSpace() {
  constexpr rlim_t kLeastBytes = rlim_t{4} << 30;
  rlimit limit{};
  if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur >= kLeastBytes) return;
  throw std::runtime_error(
      fmt::format("ulimit -v leaves a process {} MiB, and a driver may need {}; raise it",
                  limit.rlim_cur >> 20, kLeastBytes >> 20));
}

RunRecord newRun(const RunOptions& options, const std::vector<PlannedCase>& catalog) {
  std::string ids;
  for (const PlannedCase& planned : catalog) {
    if (!isUserCase(planned.id)) ids += planned.id + name(planned.tier);
  }
  Selection selection = options.selection;
  selection.cases = placeForRecord(selection.cases);
  selection.fuzzed = options.fuzz.has_value();
  // The record must not claim the cases that fuzzing leaves out.
  if (options.fuzz && !isRandomCase(selection.filter))
    selection.filter =
        selection.filter == "*" ? "random/*" : fmt::format("!(!(random/*)|!({}))", selection.filter);
  return {.judgement = {.reason = "the run has not finished"},
          .started = utcNow(),
          .host = thisHost(options.hostName),
          .clgate_version = CLGATE_VERSION,
          .catalog = digest(ids),
          .command = options.command,
          .selection = selection,
          .baseline = placeForRecord(options.baseline)};
}

std::vector<PlannedCase> planFor(const Selection& selection, std::vector<PlannedCase> plan,
                                 const RunRecord* baseline) {
  std::erase_if(plan,
                [&](const PlannedCase& planned) { return !selects(selection, planned.id, planned.tier); });
  addFurtherSeeds(plan, selection.filter, baseline);
  if (std::ranges::none_of(plan,
                           [&](const auto& planned) { return globMatches(selection.filter, planned.id); })) {
    throw std::runtime_error(
        fmt::format("the filter \"{}\" matches no case of the {} tier; `clgate cases` lists them",
                    selection.filter, name(selection.tier)));
  }
  return plan;
}

Fuzzing fuzzingFrom(const FuzzOptions& options, const std::string& filter) {
  const uint64_t anyProgram = random::programOf(random::kNightlySeeds) + std::random_device()() % 10'000'000;
  Fuzzing fuzzing{Seconds(options.seconds), options.seed.value_or(anyProgram * random::kSeedsPerProgram),
                  filter};
  if (matchesRandomCases(fuzzing)) return fuzzing;
  throw std::runtime_error(
      fmt::format("the filter \"{}\" matches no random case from the seed {} on, such as {} or {}", filter,
                  fuzzing.firstSeed, random::RandomId{fuzzing.firstSeed}.text(),
                  random::RandomId{.seed = fuzzing.firstSeed, .isGraph = true}.text()));
}

RunSettings settingsFrom(const RunOptions& options, std::vector<PlannedCase> plan,
                         const RunRecord* baseline) {
  const Selection& selection = options.selection;
  if (options.fuzz) {
    std::erase_if(plan, [](const PlannedCase& planned) { return !runsWhateverTheFilter(planned.id); });
  } else {
    plan = planFor(selection, std::move(plan), baseline);
  }
  const Seconds usualLimit = selection.tier == Tier::nightly ? kNightlyCaseLimit : kCaseLimit;
  RunSettings settings{.plan = std::move(plan),
                       .caseLimit = options.caseTimeout > 0 ? Seconds(options.caseTimeout) : usualLimit,
                       .jobs = options.jobs,
                       .failFast = options.failFast,
                       .policy = options.policy.policy(),
                       .knownIssues = shippedKnownIssues()};
  if (options.fuzz) settings.fuzzing = fuzzingFrom(*options.fuzz, selection.filter);
  for (const std::string& file : options.knownIssueFiles) {
    std::ranges::move(readKnownIssues(TomlTable::load(file)), std::back_inserter(settings.knownIssues));
  }
  return settings;
}

std::set<std::string> extensionsWithoutCases(const DeviceRecord& device,
                                             const std::vector<PlannedCase>& catalog) {
  const auto& offers = device.capabilities.offers;
  auto extensions = offers.contains("extensions") ? offers.at("extensions") : std::set<std::string>{};
  for (const PlannedCase& planned : catalog) {
    if (areaOf(planned.id) == "extension") extensions.erase(splitAt(planned.id, '/').at(1));
  }
  return extensions;
}

// Every planned case has a record from the start, so that a run that is cut short shows what it lacks.
void addDevices(RunRecord& run, DeviceList list, const std::vector<PlannedCase>& plan,
                const std::vector<PlannedCase>& catalog) {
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
    device.extensions_without_cases = extensionsWithoutCases(device, catalog);
    run.devices.push_back(std::move(device));
  }
}

std::vector<std::string> unrecordedDrivers(const RunRecord& run, const KnownIssues& issues) {
  std::set<std::string> drivers;
  for (const DeviceRecord& device : run.devices) {
    if (issuesOf(issues, device).empty())
      drivers.insert(
          fmt::format("{} {}", firstLine(device.platform, 40), firstLine(device.driver_version, 40)));
  }
  return {drivers.begin(), drivers.end()};
}

// Saves the results as they come, spending at most a hundredth of the time on that.
void watch(LiveRun& live, std::future<bool>& work, const fs::path& folder, const RunSettings& settings) {
  Progress progress(std::chrono::seconds(settings.fuzzing ? 10 : 30));
  const auto started = Clock::now();
  const auto count = [&] {
    if (!settings.fuzzing)
      return fmt::format("{}/{}", live.casesDone, settings.plan.size() * live.run.devices.size());
    return fmt::format("{:.0f}/{:.0f} s, {}, {} failed", Seconds(Clock::now() - started).count(),
                       settings.fuzzing->time.count(), counted(live.casesDone, "case"), live.casesFailed);
  };
  std::optional<size_t> savedRevision;
  auto nextSave = Clock::now();
  do {
    std::unique_lock lock(live.mutex);
    progress.show(count(), live.currentDevice, live.currentCase);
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
    watch(live, work, folder, settings);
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
      .next_steps = {"Mend what the reason names, and run again."},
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
  checkAddressSpace();
  std::optional<RunRecord> loaded;
  if (!options.baseline.empty()) {
    loaded = loadBaseline(options.baseline);
    checkIsNotBaseline(options.out, options.baseline);
  }
  const RunRecord* baseline = loaded ? &*loaded : nullptr;
  DeviceDiscovery devices;
  const auto catalog = discoverCases(options.selection.cases);
  RunSettings settings = settingsFrom(options, catalog, baseline);

  LiveRun live{.run = newRun(options, catalog)};
  RunRecord& run = live.run;
  run.policy = settings.policy.text;
  run.strict = settings.policy.strict;
  const OutputFolder folder(options.out, OutputFolder::Use::run);
  writeAtomically(folder.path() / kRunFile, runText(run));
  settings.environment = userCaseEnvironment(run, options.record ? folder.path() : fs::path());
  settings.environment[protocol::kTierVariable] = name(options.fuzz ? Tier::smoke : run.selection.tier);
  settings.environment[sweep::kExhaustiveVariable] = run.selection.exhaustive ? "1" : "0";
  settings.environment[card::kShareVariable] = std::to_string(settings.policy.cardMemory);
  writeAtomically(folder.path() / kMetricsFile, metricsText(run));
  openLog(folder.path() / kLogFile);
  placePrivateLog(folder.path() / kPrivateLogFile);
  logLine(fmt::format("clgate {}: {}", CLGATE_VERSION, fmt::join(options.command, " ")));

  addDevices(run, devices.await(settings.caseLimit), settings.plan, catalog);
  readCardsBefore(live, settings.caseLimit);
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
  const auto conclude = [&] {
    applyJudgement(run, judge(baseline, run, settings.policy));
    advise(run, {.place = folder.path(),
                 .baseline = baseline,
                 .baselinePlace = options.baseline,
                 .policyOptions = options.policy.words(),
                 .unrecordedDrivers = unrecordedDrivers(run, settings.knownIssues)});
  };
  conclude();
  logLine(verdictLine(run.judgement.verdict, run.judgement.reason));
  checkLog();
  writeReports(run, folder.path());
  // A reduction only splits findings, so it comes after the verdict is written.
  const Seconds unspent =
      settings.fuzzing ? std::max(settings.fuzzing->time - Seconds(run.seconds), Seconds(0)) : Seconds(0);
  if (reduceFailures(run,
                     {.knownIssues = &settings.knownIssues,
                      .caseLimit = settings.caseLimit,
                      .time = unspent + Seconds(options.reduceSeconds)},
                     settings.jobs)) {
    conclude();
    writeReports(run, folder.path());
  }
  return announce(run, folder.path());
}

}  // namespace clgate
