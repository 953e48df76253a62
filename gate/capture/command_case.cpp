#include "gate/capture/command_case.hpp"

#include <fmt/format.h>

#include <iostream>
#include <nlohmann/json.hpp>

#include "core/records/user_cases.hpp"
#include "core/system/inspect.hpp"
#include "core/system/text.hpp"
#include "gate/capture/written_files.hpp"

namespace clgate::capture {
namespace {

// A gate may run with another PATH, and must not find another Python there.
std::string placeOf(const std::string& program) {
  if (program.find('/') != std::string::npos) return program;
  for (const std::string& folder : splitAt(variable("PATH").value_or(""), ':')) {
    const fs::path file = fs::absolute(fs::path(folder) / program);
    std::error_code absent;
    if (!fs::is_regular_file(file, absent) || access(file.c_str(), X_OK) != 0) continue;
    return folder == "/usr/bin" || folder == "/bin" ? program : file.string();
  }
  return program;
}

// The variables that a gate will have too, or that belong to today's driver.
constexpr const char* kMachinesVariables =
    "@(PATH|HOME|USER|LOGNAME|LANG|LC_*|TMPDIR|PWD|OLDPWD|SHLVL|_|XDG_*|LD_*|OCL_*|OPENCL_*|CL_*|CUDA_*|"
    "CLGATE_*|*CACHE*)";
// Those that tell the application how to use OpenCL. PYOPENCL_CTX is a place in a list that a case does not
// get.
constexpr const char* kApplicationsVariables = "@(?*OPENCL_!(CTX)|?*_OCL_*|PYTHONPATH)";
constexpr const char* kSecretVariables = "@(*TOKEN*|*SECRET*|*PASS*|*KEY*|*AUTH*|*CRED*|*_PROXY|*_proxy)";

bool isUtf8(const std::string& text) { return parseJson(dump(text)) == text; }

casefile::Command describeCommand(const CapturedCommand& captured, const CaseFolder& folder) {
  const ApplicationRun& run = captured.run;
  if (run.wasStopped || run.status != 0) throw std::runtime_error("it did not end by itself with status 0");
  if (run.hasReadInput) throw std::runtime_error("it read its standard input, which a case does not get");
  if (const std::string place = writtenArgument(captured.words, run.started, folder.scratch());
      !place.empty())
    throw std::runtime_error(
        fmt::format("it writes to {}, as each run of the gate would; give it a path in its working folder",
                    firstLine(place)));
  casefile::Command made{captured.words, fs::current_path(),
                         filesWrittenIn(fs::current_path(), run.started, folder.scratch())};
  made.isOptional = true;
  made.words[0] = placeOf(made.words[0]);
  if (!std::ranges::all_of(made.words, isUtf8) || !std::ranges::all_of(made.written, isUtf8))
    throw std::runtime_error("one of its arguments or files has a name that is not UTF-8");
  for (const std::string& name : variableNames()) {
    const std::string value = variable(name).value_or("");
    if (globMatches(kMachinesVariables, name) || globMatches(kSecretVariables, name) ||
        !isUtf8(name + value) || name.empty())
      continue;
    made.defaults[name] = value;
  }
  if (captured.hasOwnCache)
    made.environment["XDG_CACHE_HOME"] =
        variable("XDG_CACHE_HOME").value_or(variable("HOME").value_or("") + "/.cache");
  return made;
}

bool isOfShell(const std::pair<std::string, std::string>& setting) {
  return !globMatches(kApplicationsVariables, setting.first);
}

// As a scheduler would run it: without the other variables of this shell.
casefile::KernelCase outsideThisShell(casefile::KernelCase subject) {
  std::vector<std::string> start{"env"};
  for (const auto& setting : subject.command->defaults) {
    if (isOfShell(setting)) start.push_back("--unset=" + setting.first);
  }
  subject.command->words.insert(subject.command->words.begin(), start.begin(), start.end());
  return subject;
}

}  // namespace

casefile::KernelCase commandCaseOf(const CapturedCommand& captured, const CaseFolder& folder, Seconds limit) {
  if (captured.run.time > limit)
    throw std::runtime_error(fmt::format("it took longer than {:g} s", limit.count()));
  casefile::KernelCase made{
      .name = kCommandCaseName, .command = describeCommand(captured, folder), .isPrivate = true};
  std::cerr << "clgate: running the command again, as a case\n";
  const Replayer replayer(folder, watch::only(watch::Seen::launch, captured.run.sightings).at(0).device,
                          limit);
  const auto replay = [&](const casefile::KernelCase& subject) {
    folder.removeCases();
    std::vector<PlannedCase> plan;
    addToPlan(plan, subject, folder);
    return replayer.run(plan, "").at(plan[0].id);
  };
  CaseRecord record = replay(outsideThisShell(made));
  if (record.outcome == Outcome::pass) {
    std::erase_if(made.command->defaults, isOfShell);
  } else if (record.outcome != Outcome::timeout) {
    record = replay(made);
  }
  if (record.outcome != Outcome::pass) throw std::runtime_error(whyNotPassed(record));
  made.seconds = timeLimitFor(record.seconds);
  return made;
}

std::string applicationName(const std::vector<std::string>& command) {
  const auto named = std::ranges::find_if(command, [&](const std::string& word) {
    if (&word != command.data() && globMatches("-[WX]", (&word)[-1])) return false;
    const std::string last = fs::path(word).filename();
    return !last.empty() && !globMatches("@(-*|*=*)", word) &&
           !globMatches("@(*[[:space:]]*|env|?(ba)sh|python*([0-9.]))", last);
  });
  return casefile::plainName(fs::path(named == command.end() ? command.at(0) : *named).stem());
}

}  // namespace clgate::capture
