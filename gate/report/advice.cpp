#include "gate/report/advice.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/system/files.hpp"
#include "core/system/text.hpp"
#include "gate/repro/command_lines.hpp"
#include "gate/verdict/device_match.hpp"
#include "gate/verdict/similarity.hpp"
#include "gate/verdict/waiver_draft.hpp"

namespace clgate {
namespace {

using repro::shellWord;
using Steps = std::vector<std::string>;

// A redirection would overwrite a file that is there.
std::string unusedPolicyName() {
  std::string file = "waivers.toml";
  std::error_code unreadable;
  for (int number = 2; fs::exists(file, unreadable); ++number) file = fmt::format("waivers-{}.toml", number);
  return file;
}

void addExampleCommands(RunRecord& run, const std::string& place) {
  for (Finding& finding : run.judgement.findings)
    finding.command = finding.effect == Verdict::blocked ? repro::exampleCommand(run, finding, place) : "";
}

class Adviser {
 public:
  Adviser(const RunRecord& run, const AdviceSetting& setting)
      : run_(run), setting_(setting), baseline_(setting.baseline) {}

  Steps steps() const {
    if (run_.judgement.verdict == Verdict::approved) return afterApproval();
    if (run_.judgement.verdict == Verdict::none) return withoutVerdict();
    if (Steps mending = forTheMachine(); !mending.empty()) return mending;
    return baseline_ == nullptr ? afterFirstBlock() : afterRegression();
  }

 private:
  bool has(FindingKind kind) const {
    return std::ranges::any_of(run_.judgement.findings, [&](const Finding& it) {
      return it.kind == kind && it.effect != Verdict::approved;
    });
  }

  bool hasBaselinesDriver() const {
    if (baseline_ == nullptr) return false;
    const DeviceMatch match = matchDevices(*baseline_, run_);
    return std::ranges::all_of(run_.devices, [&](const DeviceRecord& device) {
      return similarityOf(baseline_, match.find(device), run_, device).sameDriver;
    });
  }

  std::string runAgain(const Selection& selection) const {
    return repro::gateCommand(selection, setting_.baselinePlace) + setting_.policyOptions +
           repro::givenOptions(run_, {"--known-issues"});
  }

  // Only an accepted baseline is replaced: any other folder is a run that the user may want to keep.
  std::string nextBaseline() const {
    std::error_code absent;
    const bool isAccepted = baseline_ != nullptr && !baseline_->accepted.empty() &&
                            fs::is_directory(setting_.baselinePlace, absent);
    return isAccepted ? setting_.baselinePlace : "approved";
  }

  std::string accept() const {
    return fmt::format("clgate accept {} --out {}", shellWord(setting_.place), shellWord(nextBaseline()));
  }

  std::string waive() const {
    if (setting_.holdsVerdict)
      return fmt::format("clgate waive {} > {}", shellWord(setting_.place), unusedPolicyName());
    return fmt::format("clgate compare {} {}{} --out judged; clgate waive judged > {}",
                       shellWord(setting_.baselinePlace), shellWord(setting_.place), setting_.policyOptions,
                       unusedPolicyName());
  }

  std::string noRecord() const {
    const auto& drivers = setting_.unrecordedDrivers;
    return drivers.empty() ? "" : fmt::format("clgate has no record of {}. ", fmt::join(drivers, " or "));
  }

  Steps afterApproval() const {
    const Selection& selection = run_.selection;
    if (selection.fuzzed) return {"These seeds show no new fault. To try others:\n" + runAgain(selection)};
    if (baseline_ == nullptr)
      return {noRecord() + "Keep this run as the baseline for the driver's next update:\n" + accept()};
    if (hasBaselinesDriver()) return {"Nothing needs doing: the driver is the baseline's own."};
    const Selection& earlier = baseline_->selection;
    const bool lacksDevices = !run_.untested_devices.empty() && selection.device != earlier.device;
    if (lacksDevices || selection.tier < earlier.tier ||
        (selection.filter != "*" && selection.filter != earlier.filter))
      return {"This run left out cases or devices of the baseline. Run them all before you roll out:\n" +
              runAgain(earlier)};
    return {"Roll the driver out, and make this run the baseline:\n" + accept()};
  }

  Steps withoutVerdict() const {
    using enum FindingKind;
    if (run_.finished && (has(incomparable) || has(ambiguous))) {
      return {
          "Do not roll out yet. On the old driver, record the baseline again as the reason says; then:\n" +
          runAgain(run_.selection)};
    }
    if (run_.finished && has(intermittent) && hasBaselinesDriver())
      return {"Accept this run, so that the baseline knows which cases come and go:\n" + accept()};
    return {fmt::format("Do not roll out yet. {}:\n{}", howToRunAgain(), runAgain(run_.selection))};
  }

  const char* howToRunAgain() const {
    if (run_.interrupted) return "Run again, to the end";
    if (!run_.finished) return "Check the machine with clgate doctor, and run again";
    if (has(FindingKind::noisy)) return "Run again on an idle machine";
    if (has(FindingKind::intermittent))
      return "Run with the baseline, so that a case that comes and goes gets more tries";
    return "Mend what the reason names, and run again";
  }

  // Until the machine is sound, its other findings say little about the driver.
  Steps forTheMachine() const {
    using enum FindingKind;
    if (has(no_device) || has(unhealthy) || has(gone))
      return {
          "Keep jobs off this machine until it is mended. This says what is broken, and how to mend "
          "it:\nclgate doctor"};
    if (has(unexpected))
      return {
          "Install what was expected, or correct the expectation. This lists what is there:\nclgate devices"};
    if (has(faulty_card))
      return {"Take that card out of service and reset it. If it is blocked again, have it replaced:\n" +
              runAgain(run_.selection)};
    return {};
  }

  Steps afterFirstBlock() const {
    if (!run_.finished)
      return {noRecord() + "The run stopped early. To see every fault, run it to the end:\n" +
              runAgain(run_.selection)};
    if (run_.selection.fuzzed)
      return {"Send the vendor what clgate repro writes. To excuse these seeds:\n" + waive()};
    if (setting_.unrecordedDrivers.empty())
      return {"Do not roll out. If none of this matters to your users, waive it:\n" + waive(),
              "If your users work with this driver already, make this run the baseline:\n" + accept()};
    return {noRecord() + "Every driver has faults.",
            "If your users work with this one today, make it the baseline, so that only what gets worse will "
            "block:\n" +
                accept()};
  }

  Steps afterRegression() const {
    const Impact worst = run_.judgement.findings.front().impact;
    const std::string stance =
        hasBaselinesDriver()
            ? "The driver is the baseline's own, so suspect the machine, and keep jobs off it."
        : worst == Impact::new_feature ? "Only new features and invalid calls are affected."
        : worst == Impact::invalid_use ? "Only programs that make invalid calls are affected."
                                       : "Stay on the baseline's driver.";
    if (!run_.finished) return {stance + " To see every fault, run to the end:\n" + runAgain(run_.selection)};
    if (draftWaivers(run_).waivers.empty()) return {stance};
    return {stance + " If none of this matters to your users, waive it:\n" + waive()};
  }

  const RunRecord& run_;
  const AdviceSetting& setting_;
  const RunRecord* baseline_;
};

}  // namespace

void advise(RunRecord& run, const AdviceSetting& setting) {
  addExampleCommands(run, setting.place);
  run.next_steps = Adviser(run, setting).steps();
}

void adviseOnBaseline(RunRecord& baseline, const std::string& place) {
  addExampleCommands(baseline, place);
  baseline.next_steps = {"After the driver's next update, run:\n" +
                         repro::gateCommand(baseline.selection, place) +
                         repro::givenOptions(baseline, {"--policy", "--known-issues", "--expect-device"}) +
                         (baseline.strict ? " --strict" : "")};
}

std::string nextStepsText(const std::vector<std::string>& steps) {
  std::string text;
  for (const std::string& step : steps) {
    const char* indent = text.empty() ? "next: " : "      ";
    for (const std::string& line : splitAt(step, '\n'))
      text += std::exchange(indent, "        ") + printable(line) + "\n";
  }
  return text;
}

}  // namespace clgate
