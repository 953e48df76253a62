#include "gate/commands/commands.hpp"

#include <iostream>

#include "core/system/text.hpp"
#include "gate/report/advice.hpp"
#include "gate/report/reports.hpp"
#include "gate/repro/command_lines.hpp"
#include "gate/store/output_folder.hpp"

namespace clgate {

Policy PolicyOptions::policy() const {
  Policy made = file.empty() ? Policy{} : loadPolicy(file);
  made.strict = strict;
  made.today = utcNow("%F");
  for (const std::string& option : expectedDevices) {
    Expectation& expected = made.expectations.emplace_back(Expectation::parse(option));
    if (!expectedDriver.empty()) expected.driver = expectedDriver;
  }
  if (expectedDevices.empty()) made.anyDriver = expectedDriver;
  return made;
}

std::string PolicyOptions::words() const {
  std::string text = repro::option("--policy", file);
  for (const std::string& expected : expectedDevices) text += repro::option("--expect-device", expected);
  return text + repro::option("--expect-driver", expectedDriver) + (strict ? " --strict" : "");
}

int announce(const RunRecord& run, const fs::path& folder) {
  std::cout << summaryText(run);
  if (!folder.empty()) std::cout << "report: " << printable((folder / kReportFile).string()) << "\n";
  std::cout << nextStepsText(run.next_steps) << verdictLine(run.judgement.verdict, run.judgement.reason)
            << std::endl;
  return static_cast<int>(run.judgement.verdict);
}

}  // namespace clgate
