#include "gate/commands/repro.hpp"

#include <fmt/format.h>

#include <cmath>
#include <fstream>
#include <iostream>

#include <sys/stat.h>
#include "core/records/random_cases.hpp"
#include "core/records/user_cases.hpp"
#include "core/system/text.hpp"
#include "gate/repro/bug_report.hpp"
#include "gate/repro/choice.hpp"
#include "gate/repro/command_lines.hpp"
#include "gate/repro/tracing.hpp"
#include "gate/store/run_file.hpp"
#include "gate/supervise/discovery.hpp"

namespace clgate {
namespace repro {
namespace {

constexpr Seconds kUsualLimit{60};
constexpr Seconds kNightlyLimit{300};
// So that a slow driver is not taken for one that hangs.
constexpr double kLeastHangSeconds = 5;
constexpr double kBlockedCallSeconds = 10;

struct Attempt {
  const Traced* traced;
  bool lean;
};

Seconds limitFor(const ReproOptions& options, const CaseRecord& record) {
  if (options.caseTimeout > 0) return Seconds(options.caseTimeout);
  const Seconds usual = record.tier == Tier::nightly ? kNightlyLimit : kUsualLimit;
  const Seconds taken(record.seconds);
  return record.outcome == Outcome::timeout ? taken : std::max(usual, 2 * taken);
}

// The key changes with the driver, and the fault may well have outlived an update.
DeviceRecord listedLike(const DeviceRecord& tested, const DeviceList& list) {
  auto found = std::ranges::find(list.devices, tested.key, &DeviceRecord::key);
  if (found == list.devices.end()) found = std::ranges::find(list.devices, tested.name, &DeviceRecord::name);
  if (found != list.devices.end()) return *found;
  throw std::runtime_error(fmt::format("{} is not listed here, and the case must run on it again{}",
                                       tested.name,
                                       list.problems.empty() ? "" : ": " + list.problems.front()));
}

void checkIsFree(const fs::path& out, const std::set<std::string>& files) {
  for (const std::string& file : files) {
    if (!fs::exists(fs::symlink_status(out / file))) continue;
    throw std::runtime_error(
        fmt::format("{} exists already; give another folder to --out", (out / file).string()));
  }
}

void composeFor(BugReport& report, const Attempt& attempt, Seconds limit) {
  const Traced& traced = *attempt.traced;
  const Fault& fault = report.fault.emplace(faultIn(traced.entries, traced.record));
  const double hang = traced.record.outcome == Outcome::timeout ? std::max(limit.count(), kLeastHangSeconds)
                                                                : kBlockedCallSeconds;
  const DeviceRecord& device = report.device;
  const Style style{
      {fmt::format("{} on {} {}:", report.record.id, device.platform, device.driver_version), fault.message,
       fmt::format("`{} && ./a.out` exits 0 without the fault, and 2 where it cannot tell.", kBuildCommand)},
      attempt.lean,
      static_cast<unsigned>(std::ceil(hang))};
  report.reproducer = compose(traced.entries, fault, style);
  report.record.message = traced.record.message;
  writeAtomically(traced.folder / kSourceFile, report.reproducer.source);
}

// The shortest program that shows the fault; where none does, the most faithful.
const Traced& pickReproducer(BugReport& report, const std::vector<Attempt>& attempts, const Tracer& tracer,
                             Seconds limit) {
  for (const Attempt& attempt : attempts) {
    composeFor(report, attempt, limit);
    report.testRun = tracer.tryOut(*attempt.traced, limit + kUsualLimit);
    if (report.testRun.state == ReproducerRun::State::notReproduced) continue;
    // Without running it, nothing shows that the fault survives leaving calls out, so all are kept.
    if (report.testRun.state == ReproducerRun::State::notBuilt)
      composeFor(report, {attempt.traced, false}, limit);
    return *attempt.traced;
  }
  return *attempts.back().traced;
}

void addReproducer(BugReport& report, const Tracer& tracer, Seconds limit, const fs::path& out) {
  const Traced whole = tracer.traceFailure();
  report.record.message = whole.record.message;
  report.record.cause = whole.record.cause;
  if (report.reduction) report.record.cause += report.reduction->addedToCause();
  report.record.log = whole.record.log;
  if (whole.record.signatures != report.record.signatures) report.record.known_issue = {};
  report.record.outcome = whole.record.outcome;

  const Fault fault = faultIn(whole.entries, whole.record);
  const std::optional<Traced> cut = tracer.traceCut(whole, fault);
  std::vector<Attempt> attempts{{&whole, true}, {&whole, false}};
  if (cut) attempts.insert(attempts.begin(), {&*cut, true});
  const Traced& picked = pickReproducer(report, attempts, tracer, limit);
  // Such a program would call any other wrong value right.
  if (report.testRun.state == ReproducerRun::State::notReproduced && !knowsRightAnswer(report.fault->check)) {
    throw Unreplayable("has no single right answer, and a replay did not get the same wrong one again");
  }

  checkIsFree(out, report.reproducer.files);
  for (const std::string& file : report.reproducer.files) {
    fs::copy(picked.folder / file, out / file, fs::copy_options::recursive);
  }
  writeAtomically(out / kSourceFile, report.reproducer.source);
}

std::string reductionSentence(const BugReport& report, const fs::path& out) {
  const auto& reduction = report.reduction;
  if (isGraphCase(report.record.id)) {
    if (!reduction) return "The graph did not fail again, so it is not reduced.\n";
    return printable(fmt::format("Reduced the graph to {}{}, with: {}.\n{} lists them.\n",
                                 counted(std::ranges::count(reduction->source, '\n'), "step"),
                                 reduction->isFinished ? "" : " before the time ran out", reduction->features,
                                 (out / kBugReportFile).string()));
  }
  if (!reduction)
    return "The kernel does not fail when it is built alone from source, so it is not reduced.\n";
  return printable(
      fmt::format("Reduced the kernel to {}{}, with these features: {}.\nWrote it as a case into {}.\n",
                  counted(std::ranges::count(reduction->source, '\n') - 1, "line"),
                  reduction->isFinished ? "" : " before the time ran out", reduction->features,
                  (out / kCaseFolder).string()));
}

}  // namespace
}  // namespace repro

int reproCommand(const ReproOptions& options) {
  using namespace repro;
  RunRecord run = loadRun(options.run);
  if (!options.cases.empty()) run.selection.cases = fs::absolute(options.cases);
  if (!options.baseline.empty()) run.baseline = fs::canonical(options.baseline);
  const Choice choice = chooseFailure(run, options.id, options.device);
  if (isCommandCase(options.id))
    throw std::runtime_error(options.id +
                             " runs a command, which is its own reproducer; see `clgate doctor -- COMMAND`");
  // The reproducer of a user's case holds their kernel and its options, so only they may read it.
  if (isUserCase(options.id)) umask(S_IRWXG | S_IRWXO);
  const fs::path out = options.out;
  checkIsFree(out, {kSourceFile, kBugReportFile});
  const Seconds limit = limitFor(options, *choice.record);
  const Setting setting = settingOf(run, options.run, choice);
  const DeviceList list = DeviceDiscovery().await(std::max(limit, kUsualLimit));
  BugReport report{.device = listedLike(*choice.device, list),
                   .record = *choice.record,
                   .system = systemDescription(),
                   .loader = list.loader};
  report.rerunCommand = rerunCommand(run, report.device, report.record);
  if (report.device.driver_version != choice.device->driver_version) {
    std::cerr << printable(fmt::format("the run had the driver {}, and this is {}\n",
                                       choice.device->driver_version, report.device.driver_version));
  }
  std::error_code error;
  fs::create_directories(out, error);
  if (error) throw std::system_error(error, "cannot create " + out.string());

  PlannedCase planned{.id = options.id};
  if (isReducible(report.record)) {
    checkIsFree(out, {kCaseFolder});
    std::cerr << fmt::format("reducing the case for at most {:.0f} s\n", options.reduceSeconds);
    const KnownIssues knownIssues = shippedKnownIssues();
    report.reduction =
        reduce(report.record, {&report.device, &knownIssues, limit, Seconds(options.reduceSeconds),
                               fs::absolute(out / kCaseFolder)});
    if (report.reduction) planned.reduction = report.reduction->result;
    std::cout << reductionSentence(report, out);
  }
  try {
    addReproducer(report, Tracer(setting, report.device, planned, limit), limit, out);
  } catch (const Unreplayable& obstacle) {
    report.fault.reset();
    report.obstacle = printable(obstacle.what());
  }
  writeAtomically(out / kBugReportFile, markdown(report));
  if (!report.fault) {
    std::cout << printable(
        fmt::format("{} cannot be replayed: the case {}.\nWrote only {}. To run the case again:\n  {}\n",
                    options.id, report.obstacle, (out / kBugReportFile).string(), report.rerunCommand));
    return static_cast<int>(Verdict::none);
  }
  std::cout << printable(
      fmt::format("Wrote {} ({}), {} and {}.\n{}{}{}\n", (out / kSourceFile).string(),
                  counted(std::ranges::count(report.reproducer.source, '\n'), "line"),
                  counted(report.reproducer.files.size(), "data file"), kBugReportFile, report.testRun.output,
                  report.testRun.output.empty() || report.testRun.output.ends_with('\n') ? "" : "\n",
                  reproductionSentence(report.testRun)));
  if (report.testRun.state == ReproducerRun::State::notReproduced) {
    std::cout << "To run the case itself again:\n  " << report.rerunCommand << "\n";
  }
  return 0;
}

}  // namespace clgate
