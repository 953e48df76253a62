#include <CLI/CLI.hpp>
#include <iostream>

#include <poll.h>
#include <unistd.h>
#include "core/records/random_cases.hpp"
#include "gate/commands/capture.hpp"
#include "gate/commands/commands.hpp"
#include "gate/commands/fleet.hpp"
#include "gate/commands/repro.hpp"
#include "gate/report/reports.hpp"
#include "gate/supervise/interrupt.hpp"

namespace clgate {
namespace {

constexpr const char* kRunHelp = "An output folder, or its run.json";
constexpr const char* kRunsHelp = "Output folders, run.json files, or folders of either";

// An unset shell variable must not quietly drop a baseline or an expectation.
const CLI::Validator kNotEmpty(
    [](const std::string& value) { return value.empty() ? "must not be empty" : ""; }, "");

CLI::Option* addText(CLI::App& command, const char* flag, auto& value, const char* type, const char* help) {
  return command.add_option(flag, value, help)->type_name(type)->check(kNotEmpty)->allow_extra_args(false);
}

void addCaseSelection(CLI::App& command, Selection& selection) {
  const auto tiers = namesOf(Tier{});
  command
      .add_option_function<std::string>(
          "--tier", [&](const std::string& tier) { selection.tier = fromName<Tier>(tier); },
          "How much to run; each tier holds the one before it (default: gate)")
      ->check(CLI::IsMember(std::vector<std::string>(tiers.begin(), tiers.end())));
  addText(command, "--filter", selection.filter, "GLOB", "Only the cases whose id matches; * also crosses /");
  addText(command, "--cases", selection.cases, "DIR",
          "Also your own kernels: the .toml cases in this folder");
}

void addPolicyOptions(CLI::App& command, PolicyOptions& options) {
  addText(command, "--expect-device", options.expectedDevices, "PATTERN[:COUNT]",
          "Block unless such devices are tested");
  addText(command, "--expect-driver", options.expectedDriver, "PATTERN",
          "Block unless the driver's version matches");
  addText(command, "--policy", options.file, "FILE",
          "Expected devices, required capabilities and waivers (TOML)");
  command.add_flag("--strict", options.strict, "Block on known issues and on the baseline's failures too");
}

// Those that `run` and `fuzz` share.
void addRunOptions(CLI::App& command, RunOptions& options) {
  addText(command, "--device", options.selection.device, "PATTERN",
          "Only the devices whose name, platform, type or key matches");
  addText(command, "--baseline", options.baseline, "RUN", "Block only on what is worse than in this run");
  addPolicyOptions(command, options.policy);
  addText(command, "--known-issues", options.knownIssueFiles, "FILE", "More known issues (TOML)");
  command
      .add_option("--case-timeout", options.caseTimeout, "Seconds for one case (default: 60; nightly: 300)")
      ->check(CLI::Range(0.01, 86400.0));
  command.add_option("--jobs", options.jobs, "Workers on each device (default: by the cores and the memory)")
      ->check(CLI::Range(1U, 256U));
  command.add_flag("--fail-fast", options.failFast, "Stop at the first confirmed reason to block");
  command
      .add_option("--reduce", options.reduceSeconds,
                  "Further seconds for shrinking the random kernels and graphs that fail")
      ->check(CLI::Range(0.0, 86400.0));
  addText(command, "--host-name", options.hostName, "NAME",
          "The machine's name in reports (default: uname -n)");
  addText(command, "--out", options.out, "DIR", "Output folder (default: a new one in clgate-runs/)");
}

void addMaxAge(CLI::App& command, std::optional<double>& seconds, const char* help) {
  const std::map<std::string, double> units{{"s", 1}, {"m", 60}, {"h", 3600}, {"d", 86400}};
  command
      .add_option_function<double>(
          "--max-age", [&](double value) { seconds = value; }, help)
      ->type_name("AGE")
      ->transform(CLI::AsNumberWithUnit(units, CLI::AsNumberWithUnit::CASE_SENSITIVE, "s|m|h|d"))
      ->check(CLI::Range(0.0, 1e10).description(""));
}

void addFleetOptions(CLI::App& command, FleetOptions& options) {
  command.add_option("RUN", options.runs, kRunsHelp)->type_name("")->check(kNotEmpty);
  addText(command, "--runs-from", options.runList, "FILE", "More runs, one a line");
  addText(command, "--expect-hosts", options.hostList, "FILE",
          "Approve only with a fresh run from each host, one a line");
  addMaxAge(command, options.maxAge, "An older run is stale (default with --expect-hosts: 24h)");
  command.add_flag("--json", options.asJson, "Print JSON");
  addText(command, "--out", options.out, "DIR", "Also write fleet.json and fleet.html here");
}

// Reads the arguments as they were given, since the error may be in parsing them.
void withdrawVerdictOf(const CLI::App& command, std::initializer_list<const char*> inputFlags,
                       const RunOptions& options, const std::string& why) {
  std::vector<std::string> inputs;
  for (const char* flag : inputFlags)
    std::ranges::copy(command.get_option(flag)->results(), std::back_inserter(inputs));
  for (const std::string& out : command.get_option("--out")->results()) {
    if (!out.empty()) withdrawVerdict(out, inputs, options, why);
  }
}

void addCaptureOptions(CLI::App& command, CaptureOptions& options) {
  addText(command, "--out", options.out, "DIR", "The folder of your cases")->required();
  addText(command, "--name", options.name, "NAME", "The new folder in it (default: the program's name)");
  command.add_option("--launches", options.launches, "Launches to keep of each kernel (default: 3)")
      ->check(CLI::Range(1, 50));
  command.add_option("--megabytes", options.megabytes, "The most data to read and to store (default: 1024)")
      ->check(CLI::Range(1, 1 << 20));
  command
      .add_option("--case-timeout", options.caseTimeout, "Seconds for the replay of one case (default: 300)")
      ->check(CLI::Range(0.01, 10000.0));
  command.add_flag("--own-cache", options.hasOwnCache,
                   "Leave the program your XDG_CACHE_HOME, not an empty one");
  command.add_flag("--no-command", options.leavesCommandOut,
                   "Keep only kernels, and never run the program again");
}

// The words after `--` are taken off, as CLI11 would split one such as "[a,b]".
std::vector<std::string> takeProgram(int& argc, char** argv) {
  char** end = argv + argc;
  char** dashes = std::find(argv, end, std::string_view("--"));
  if (dashes == end || (argv[1] != std::string_view("capture") && argv[1] != std::string_view("doctor")))
    return {};
  if (dashes + 1 == end) throw std::runtime_error("no program follows --");
  argc = static_cast<int>(dashes - argv);
  return {dashes + 1, end};
}

int dispatch(int argc, char** argv) {
  CLI::App app("Says whether an OpenCL driver may roll out.", "clgate");
  app.footer("Exit status: 0 approved, 1 blocked, 2 no verdict.");
  app.set_version_flag("--version", "clgate " CLGATE_VERSION);
  app.require_subcommand(1);
  RunOptions options{.command = {argv, argv + argc}};
  bool asJson = false;
  std::string oldRun;
  std::string newRun;
  int status = 0;

  auto& devices = *app.add_subcommand("devices", "List the devices that a run would test");
  devices.add_flag("--json", asJson, "With every capability, as JSON");
  devices.callback([&] { status = devicesCommand(asJson); });

  auto& cases = *app.add_subcommand("cases", "List the case ids");
  addCaseSelection(cases, options.selection);
  cases.callback([&] { status = casesCommand(options.selection); });

  auto& checkCases = *app.add_subcommand("check-cases", "Check your own cases' files; needs no device");
  addText(checkCases, "DIR", options.selection.cases, "", "A folder of .toml cases")->required();
  checkCases.callback([&] { status = checkCasesCommand(options.selection.cases); });

  auto& run = *app.add_subcommand("run", "Test the devices and give a verdict");
  addCaseSelection(run, options.selection);
  run.add_flag("--record", options.record, "Store the outputs of your cases that expect \"baseline\"")
      ->needs("--cases");
  run.add_flag("--exhaustive", options.selection.exhaustive,
               "Whole sweeps on a CPU device or a slow card too");
  addRunOptions(run, options);
  run.callback([&] { status = runCommand(options); });

  CaptureOptions captured{.command = takeProgram(argc, argv)};
  auto& capture =
      *app.add_subcommand("capture", "Run the program after --, and write its kernels as your own cases");
  addCaptureOptions(capture, captured);
  capture.callback([&] { status = captureCommand(captured); });

  FuzzOptions fuzzOptions;
  auto& fuzz = *app.add_subcommand(
      "fuzz", "Test the devices with further random kernels and commands, for a given time");
  fuzz.add_option("--seconds", fuzzOptions.seconds, "How long (default: 60)")
      ->check(CLI::Range(0.01, 86400.0));
  fuzz.add_option_function<int64_t>(
          "--seed", [&](int64_t seed) { fuzzOptions.seed = seed; }, "The first seed (default: one at random)")
      ->check(CLI::Range(int64_t{0}, int64_t{random::kLastSeed}));
  addText(fuzz, "--filter", options.selection.filter, "GLOB", "Only the cases whose id matches");
  addRunOptions(fuzz, options);
  fuzz.callback([&] {
    options.fuzz = fuzzOptions;
    status = runCommand(options);
  });

  AcceptOptions accepted;
  auto& accept = *app.add_subcommand("accept", "Make a finished, healthy run the baseline");
  addText(accept, "RUN", accepted.run, "", kRunHelp)->required();
  addText(accept, "--out", accepted.out, "DIR", "The baseline's folder")->required();
  accept.add_flag("--replace", accepted.replace, "Even where the run lacks devices or cases of the baseline");
  addText(accept, "--filter", accepted.filter, "GLOB",
          "Take only these cases into the baseline that is there")
      ->excludes("--replace");
  accept.callback([&] { status = acceptCommand(accepted); });

  auto& compare = *app.add_subcommand("compare", "Judge one saved run against another");
  addText(compare, "OLD_RUN", oldRun, "", kRunHelp)->required();
  addText(compare, "NEW_RUN", newRun, "", kRunHelp)->required();
  addPolicyOptions(compare, options.policy);
  addText(compare, "--out", options.out, "DIR", "Also write the judged run and its reports here");
  compare.callback([&] { status = compareCommand(oldRun, newRun, options.policy, options.out); });

  auto& waive = *app.add_subcommand("waive", "Print the narrowest policy that would lift a run's blocks");
  addText(waive, "RUN", newRun, "", kRunHelp)->required();
  waive.callback([&] { status = waiveCommand(newRun); });

  std::vector<std::string> runs;
  std::string historyFolder;
  auto& history = *app.add_subcommand("history", "Show which driver brought each fault, over many runs");
  history.add_option("RUN", runs, kRunsHelp)->type_name("")->check(kNotEmpty)->required();
  history.add_flag("--json", asJson, "Print JSON");
  addText(history, "--out", historyFolder, "DIR", "Also write history.json and history.html here");
  history.callback([&] { status = historyCommand(runs, asJson, historyFolder); });

  double stepTimeout = 0;
  auto& doctor =
      *app.add_subcommand("doctor", "Name the first broken link of each driver, or of the program after --");
  doctor.add_flag("--json", asJson, "The same findings, as JSON");
  doctor
      .add_option("--timeout", stepTimeout,
                  "Seconds for one step of a probe (default: 15), or for the program")
      ->check(CLI::Range(0.01, 86400.0));
  doctor.callback([&] {
    status = captured.command.empty() ? doctorCommand(asJson, stepTimeout)
                                      : programDoctorCommand(captured.command, asJson, stepTimeout);
  });

  auto& coverage = *app.add_subcommand("coverage", "List the error codes that a run provoked");
  addText(coverage, "RUN", newRun, "", kRunHelp)->required();
  coverage.add_flag("--json", asJson, "With each pair's cases, as JSON");
  coverage.callback([&] { status = coverageCommand(newRun, asJson); });

  ReproOptions wanted;
  auto& repro = *app.add_subcommand("repro", "Write a C program and a bug report for a case that failed");
  addText(repro, "RUN", wanted.run, "", kRunHelp)->required();
  addText(repro, "CASE_ID", wanted.id, "", "The case, as the run names it")->required();
  addText(repro, "--out", wanted.out, "DIR", "The folder for repro.c, its data and report.md")->required();
  addText(repro, "--device", wanted.device, "PATTERN", "The device, where the case failed on several");
  addText(repro, "--cases", wanted.cases, "DIR", "Your own cases, where they have moved since the run");
  addText(repro, "--baseline", wanted.baseline, "RUN", "The run's baseline, where it has moved");
  repro.add_option("--case-timeout", wanted.caseTimeout, "Seconds for the case, and for the program")
      ->check(CLI::Range(0.01, 86400.0));
  repro.add_option("--reduce", wanted.reduceSeconds, "Seconds for shrinking a random kernel (default: 100)")
      ->check(CLI::Range(0.0, 86400.0));
  repro.callback([&] { status = reproCommand(wanted); });

  FleetOptions fleetOptions;
  auto& fleet = *app.add_subcommand("fleet", "Give one verdict for the runs of many machines");
  addFleetOptions(fleet, fleetOptions);
  fleet.callback([&] { status = fleetCommand(fleetOptions); });

  auto& saved = *app.add_subcommand("status", "Repeat a run's verdict, unless the driver has changed since");
  addText(saved, "RUN", newRun, "", kRunHelp)->required();
  addMaxAge(saved, fleetOptions.maxAge, "Give no verdict for an older run");
  saved.callback([&] { status = statusCommand(newRun, fleetOptions.maxAge); });

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const std::exception& error) {
    const bool isUsage = dynamic_cast<const CLI::ParseError*>(&error) != nullptr;
    const std::string why = error.what() + std::string(isUsage ? "; see clgate --help" : "");
    withdrawVerdictOf(run, {"--baseline"}, options, why);
    withdrawVerdictOf(fuzz, {"--baseline"}, options, why);
    withdrawVerdictOf(compare, {"OLD_RUN", "NEW_RUN"}, options, why);
    throw std::runtime_error(why);
  }
  return status;
}

// A reader that has closed its pipe has had enough. Any other loss of output is no success.
void checkOutputWasWritten() {
  pollfd output{STDOUT_FILENO, 0, 0};
  if (std::cout.flush() || (poll(&output, 1, 0) > 0 && (output.revents & POLLERR) != 0)) return;
  throw std::runtime_error("cannot write to standard output");
}

}  // namespace
}  // namespace clgate

int main(int argc, char** argv) try {
  clgate::catchInterrupts();
  const int status = clgate::dispatch(argc, argv);
  clgate::checkOutputWasWritten();
  return status;
} catch (const std::exception& error) {
  std::cerr << clgate::verdictLine(clgate::Verdict::none, error.what()) << "\n";
  return static_cast<int>(clgate::Verdict::none);
}
