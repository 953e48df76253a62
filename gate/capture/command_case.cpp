#include "gate/capture/command_case.hpp"

#include <fmt/format.h>

#include <iostream>
#include <nlohmann/json.hpp>

#include "core/records/user_cases.hpp"
#include "core/system/inspect.hpp"
#include "core/system/text.hpp"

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

// Those that tell the application how to use OpenCL. The others may hold secrets, or belong to today's
// driver.
Environment applicationSettings() {
  Environment settings;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string name(*entry, strcspn(*entry, "="));
    if (globMatches("@(?*OPENCL_*|?*_OCL_*|PYTHONPATH)", name) && !globMatches("@(*CACHE*|*_CTX)", name))
      settings[name] = variable(name).value_or("");
  }
  return settings;
}

}  // namespace

casefile::KernelCase commandCaseOf(const std::vector<std::string>& command, const ApplicationRun& run,
                                   const CaseFolder& folder, Seconds limit) {
  if (run.wasStopped || run.status != 0) throw std::runtime_error("it did not end by itself with status 0");
  if (run.hasReadInput) throw std::runtime_error("it read its standard input, which a case does not get");
  if (run.time > limit) throw std::runtime_error(fmt::format("it took longer than {:g} s", limit.count()));
  if (std::ranges::any_of(command, [](const std::string& word) { return parseJson(dump(word)) != word; }))
    throw std::runtime_error("one of its arguments is not UTF-8");
  casefile::KernelCase made{.name = kCommandCaseName,
                            .command = casefile::Command{.words = command,
                                                         .folder = fs::current_path(),
                                                         .environment = applicationSettings(),
                                                         .isOptional = true},
                            .isPrivate = true};
  made.command->words[0] = placeOf(command[0]);
  std::cerr << "clgate: running the command once more, as a case\n";
  folder.removeCases();
  std::vector<PlannedCase> plan;
  addToPlan(plan, made, folder);
  const Replayer replayer(folder, watch::only(watch::Seen::launch, run.sightings).at(0).device, limit);
  const CaseRecord record = replayer.run(plan, "").at(plan[0].id);
  if (record.outcome != Outcome::pass) throw std::runtime_error(whyNotPassed(record));
  made.seconds = timeLimitFor(record.seconds);
  return made;
}

std::string applicationName(const std::vector<std::string>& command) {
  const auto named = std::ranges::find_if(command, [](const std::string& word) {
    const std::string last = fs::path(word).filename();
    return !last.empty() && !globMatches("@(-*|*=*)", word) &&
           !globMatches("@(*[[:space:]]*|env|?(ba)sh|python*([0-9.]))", last);
  });
  return casefile::plainName(fs::path(named == command.end() ? command.at(0) : *named).stem());
}

}  // namespace clgate::capture
