#include "gate/commands/commands.hpp"

#include <iostream>

#include "core/system/text.hpp"
#include "gate/report/reports.hpp"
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

int announce(const RunRecord& run, const fs::path& folder) {
  std::cout << summaryText(run, folder);
  if (!folder.empty()) std::cout << "report: " << printable((folder / kReportFile).string()) << "\n";
  std::cout << verdictLine(run.judgement.verdict, run.judgement.reason) << std::endl;
  return static_cast<int>(run.judgement.verdict);
}

}  // namespace clgate
