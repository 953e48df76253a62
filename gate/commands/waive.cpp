#include <fmt/format.h>

#include <iostream>

#include "core/system/text.hpp"
#include "gate/commands/commands.hpp"
#include "gate/policy/policy_text.hpp"
#include "gate/report/advice.hpp"
#include "gate/report/privacy.hpp"
#include "gate/report/wording.hpp"
#include "gate/repro/command_lines.hpp"
#include "gate/store/run_file.hpp"
#include "gate/verdict/reason.hpp"
#include "gate/verdict/waiver_draft.hpp"

namespace clgate {
namespace {

// The file that standard output goes to, so that the next command can name it.
std::string policyFileName() {
  std::error_code notAFile;
  const fs::path target = fs::read_symlink("/proc/self/fd/1", notAFile);
  return fs::is_regular_file(target, notAFile) ? fs::proximate(target, notAFile).string() : "waivers.toml";
}

std::string judgeAgainCommand(const RunRecord& run, const std::string& place) {
  using repro::option;
  const std::string policy = option("--policy", policyFileName()) + (run.strict ? " --strict" : "");
  if (run.baseline.empty())
    return repro::gateCommand(run.selection, "") + policy +
           repro::givenOptions(run, {"--known-issues", "--expect-device", "--expect-driver"});
  const bool isOwnFolder = fs::is_directory(place) && run.accepted.empty();
  return fmt::format("clgate compare {} {}{}{}", repro::shellWord(run.baseline), repro::shellWord(place),
                     policy, option("--out", isOwnFolder ? place : "judged"));
}

std::string commentOn(const Finding& finding, const RunRecord& run) {
  std::string text = fmt::format("# {}: {}{}\n", inCapitals(labelOf(finding)), firstLine(finding.cause),
                                 inBrackets(extentOf(finding, run)));
  if (const auto example = exampleLines(finding); !example.empty()) text += "# " + example.front() + "\n";
  return text;
}

}  // namespace

int waiveCommand(const std::string& place) {
  RunRecord run = loadRun(place);
  withholdUserText(run);
  if (!run.finished)
    throw std::runtime_error(place + " is unfinished, so no policy can approve it; run it to the end");
  const WaiverDraft draft = draftWaivers(run);
  if (!run.policy.empty()) std::cout << "# The policy that the run was judged by.\n" << run.policy << "\n";
  if (!draft.waivers.empty())
    std::cout << "# In each reason, say why that fault does not matter to your users. Delete a waiver to "
                 "keep its block.\n";
  for (const auto& [finding, waiver] : draft.waivers)
    std::cout << "\n" << commentOn(*finding, run) << waiverText(waiver);
  std::cout.flush();

  for (const Finding* finding : draft.remaining)
    std::cerr << "no waiver can lift this: " << firstLine(finding->cause) << "\n";
  if (!draft.remaining.empty()) {
    std::cerr << nextStepsText({"Mend that first, and run again."});
    return static_cast<int>(Verdict::blocked);
  }
  std::cerr << (draft.waivers.empty()
                    ? "nothing blocks this run, so there is nothing to waive\n"
                    : nextStepsText({fmt::format(
                          "Fill in {} in {}, and then:\n{}", counted(draft.waivers.size(), "reason"),
                          firstLine(policyFileName()), judgeAgainCommand(run, place))}));
  return 0;
}

}  // namespace clgate
