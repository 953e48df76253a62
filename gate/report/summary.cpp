#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/system/text.hpp"
#include "gate/doctor/text.hpp"
#include "gate/report/advice.hpp"
#include "gate/report/reports.hpp"
#include "gate/report/wording.hpp"
#include "gate/verdict/reason.hpp"

namespace clgate {
namespace {

// A screen of 24 lines, less those of the verdict, the report's path and the prompt.
constexpr ptrdiff_t kScreenLines = 21;
constexpr ptrdiff_t kLeastFindingLines = 5;
// The worst finding shows its example and its command, however many follow.
constexpr ptrdiff_t kLinesOfOneExample = 2;
constexpr size_t kMostDriverLines = 4;
constexpr size_t kMostHarmlessFindings = 4;
constexpr size_t kCauseWidth = 110;

std::string findingLine(const std::string& label, const std::string& text) {
  return fmt::format("  {:<12}  {}\n", label, text);
}

std::string titleLine(const Finding& finding, const RunRecord& run) {
  return findingLine(inCapitals(labelOf(finding)),
                     firstLine(finding.cause, kCauseWidth) + inBrackets(extentOf(finding, run)));
}

// The screen's lines go first to the titles of the findings that prevent an approval, then to their examples,
// then to other titles.
std::string findingsText(const RunRecord& run, ptrdiff_t room) {
  const std::span findings(run.judgement.findings);
  const auto mattering = findingsInTheWay(run);
  const auto shown = mattering.first(std::min<size_t>(mattering.size(), room - kLinesOfOneExample));
  ptrdiff_t spare = room - std::ssize(shown);
  std::string text;
  for (const Finding& finding : shown) {
    text += titleLine(finding, run);
    auto lines = exampleLines(finding);
    lines.resize(std::min<size_t>(lines.size(), spare > 2 * std::ssize(shown) ? 2 : 1));
    if (!finding.command.empty()) lines.push_back(printable(finding.command));
    for (const std::string& line : lines) text += spare-- > 0 ? findingLine("", line) : "";
  }
  size_t harmless = 0;
  size_t unlisted = 0;
  for (const Finding& finding : findings.subspan(mattering.size())) {
    if (isOnlyCounted(finding)) continue;
    // A known fault would only distract from what blocks.
    const bool distracts = finding.kind == FindingKind::known && !mattering.empty();
    const bool fits = !distracts && spare-- > 0 && ++harmless <= kMostHarmlessFindings;
    text += fits ? titleLine(finding, run) : "";
    unlisted += fits ? 0 : 1;
  }
  std::vector<std::string> rest;
  if (const auto cut = mattering.subspan(shown.size()); !cut.empty())
    rest.push_back(
        fmt::format("{} in the way ({})", counted(cut.size(), "more finding"), countsByLabel(cut)));
  if (unlisted > 0) rest.push_back(counted(unlisted, "more finding") + " with no effect on the verdict");
  return rest.empty() ? text : fmt::format("{}  and {}, in the report\n", text, fmt::join(rest, ", and "));
}

std::string driversText(const RunRecord& run) {
  const auto lines = driverLines(run);
  std::string text;
  for (size_t i = 0; i < std::min(lines.size(), kMostDriverLines); ++i)
    text += fmt::format("{}   {}\n", lines[i].devices, lines[i].driver);
  if (lines.size() > kMostDriverLines)
    text += fmt::format("and {}\n", counted(lines.size() - kMostDriverLines, "more model"));
  return lines.empty() && !run.judgement.findings.empty() ? "this machine\n" : text;
}

}  // namespace

std::string summaryText(const RunRecord& run) {
  const std::string head = driversText(run);
  const std::string tail =
      (run.devices.empty() ? "" : "  " + caseCounts(run) + "\n") + doctor::summaryOf(run);
  // One line is for the findings that are only counted.
  const ptrdiff_t taken = std::ranges::count(head + tail + nextStepsText(run.next_steps), '\n') + 1;
  return head + findingsText(run, std::max(kScreenLines - taken, kLeastFindingLines)) + tail;
}

}  // namespace clgate
