#include "gate/verdict/reason.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/system/text.hpp"

namespace clgate {
namespace {

std::string testedDevices(const RunRecord& run) {
  std::map<std::string, size_t> counts;
  for (const DeviceRecord& device : run.devices) {
    ++counts[fmt::format("{} (driver {})", firstLine(device.name, 80), firstLine(device.driver_version, 40))];
  }
  std::vector<std::string> names;
  for (const auto& [device, count] : counts) {
    names.push_back(count == 1 ? device : fmt::format("{} x {}", count, device));
  }
  return names.empty() ? "no device" : fmt::format("{}", fmt::join(names, ", "));
}

std::string scope(const RunRecord& run) {
  auto text = fmt::format("{} tier on {}", name(run.selection.tier), testedDevices(run));
  if (run.selection.filter != "*")
    text += fmt::format(", narrowed by the filter \"{}\"", run.selection.filter);
  if (!run.untested_devices.empty())
    text += ", " + counted(run.untested_devices.size(), "device") + " not tested";
  return text;
}

std::string approval(const RunRecord& run, const Judgement& judgement, bool hasBaseline) {
  size_t passed = 0;
  size_t excused = 0;
  size_t unsupported = 0;
  for (const DeviceRecord& device : run.devices) {
    passed += std::ranges::count(device.cases, Outcome::pass, &CaseRecord::outcome);
    excused += std::ranges::count_if(device.cases, isFailure, &CaseRecord::outcome);
    unsupported += std::ranges::count(device.cases, Outcome::unsupported, &CaseRecord::outcome);
  }
  const bool hasWaived = std::ranges::count(judgement.findings, FindingKind::waived, &Finding::kind) > 0;
  const char* compared = hasWaived ? "no regression but what is waived, " : "no regression, ";
  return fmt::format("{}{} passed, {} excused, {} unsupported", hasBaseline ? compared : "", passed,
                     counted(excused, "failure"), unsupported);
}

}  // namespace

std::string labelOf(const Finding& finding) {
  using enum FindingKind;
  const bool isOfCases = finding.kind >= regressed && finding.kind != leaking && finding.kind != drifted;
  return spaced(isOfCases && finding.impact != Impact::none ? name(finding.impact) : name(finding.kind));
}

std::string mainReason(const RunRecord& run, const Judgement& judgement, bool hasBaseline,
                       const std::string& cards) {
  std::string why = "the run was interrupted";
  if (judgement.verdict == Verdict::approved) {
    why = approval(run, judgement, hasBaseline);
  } else if (!run.interrupted) {
    const auto& findings = judgement.findings;
    why = firstLine(std::ranges::find(findings, judgement.verdict, &Finding::effect)->cause, 160);
    const size_t others = std::ranges::count(findings, judgement.verdict, &Finding::effect) - 1;
    // What is wrong with the machine needs no label.
    if (const Finding& worst = findings.front();
        worst.impact != Impact::none && worst.kind >= FindingKind::regressed)
      why = labelOf(worst) + ": " + why;
    if (others > 0) why += ", and " + counted(others, "more reason");
    if (!cards.empty()) why += "; " + cards;
  }
  return why + "; " + scope(run);
}

}  // namespace clgate
