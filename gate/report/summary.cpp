#include <fmt/format.h>
#include <fmt/ranges.h>

#include <sstream>

#include "gate/report/reports.hpp"
#include "records/text.hpp"

namespace clgate {
namespace {

// For the findings of all devices. Headings and counts come on top.
constexpr size_t kFindingLines = 18;
constexpr size_t kCauseWidth = 110;
constexpr size_t kDetailWidth = 190;

using enum FindingKind;

// These are only counted.
const std::map<FindingKind, const char*> kCountedKinds{
    {fixed, "fixed"}, {unchanged, "failing on both"}, {left_out, "left out"}};

bool isListed(const Finding& finding) {
  return finding.effect != Verdict::approved || !kCountedKinds.contains(finding.kind);
}

std::string extent(const Finding& finding, const DeviceRecord* device) {
  if (finding.cases.empty()) return "";
  auto text = counted(finding.cases.size(), "case");
  const auto first = std::ranges::find(device->cases, finding.cases.front(), &CaseRecord::id);
  if (first != device->cases.end() && !first->tries.empty()) {
    text +=
        fmt::format(", {} of {} tries", std::ranges::count_if(first->tries, isFailure), first->tries.size());
  }
  return "  (" + text + ")";
}

std::vector<std::string> linesOf(const Finding& finding, const DeviceRecord* device) {
  std::string label = name(finding.kind);
  for (char& letter : label) letter = letter == '_' ? ' ' : static_cast<char>(std::toupper(letter));
  std::vector lines{
      fmt::format("  {:<12} {}{}", label, firstLine(finding.cause, kCauseWidth), extent(finding, device))};
  if (finding.effect == Verdict::approved || finding.cases.empty()) return lines;
  const bool addsNothing = finding.detail.empty() || finding.detail == finding.cause;
  std::istringstream detail(finding.cases.front() + (addsNothing ? "" : ": " + finding.detail));
  for (std::string line; lines.size() < 3 && std::getline(detail, line);) {
    lines.push_back(fmt::format("  {:<12} {}", "", firstLine(line, kDetailWidth)));
  }
  return lines;
}

// Every finding gets its first line before any gets its details.
std::string findingsText(const std::vector<const Finding*>& findings, const DeviceRecord* device,
                         size_t room) {
  const size_t shown = std::min(findings.size(), findings.size() > room ? room - 1 : room);
  size_t spare = room - std::min(room, findings.size());
  // Details of what blocks matter more than the titles of what does not.
  size_t count = shown;
  while (count > 1 && findings[count - 1]->effect == Verdict::approved &&
         findings[0]->effect != Verdict::approved && spare < room / 2) {
    --count;
    ++spare;
  }
  std::string text;
  for (size_t i = 0; i < count; ++i) {
    auto lines = linesOf(*findings[i], device);
    lines.resize(std::min(lines.size(), 1 + spare));
    spare -= lines.size() - 1;
    text += fmt::format("{}\n", fmt::join(lines, "\n"));
  }
  if (count < findings.size())
    text += fmt::format("  and {} in the report\n", counted(findings.size() - count, "more finding"));
  return text;
}

std::string heading(const RunRecord& run, const DeviceRecord& device) {
  const auto change = std::ranges::find(run.judgement.changes, device.key, &DriverChange::device);
  const auto from =
      change == run.judgement.changes.end() ? "" : firstLine(change->baseline_driver_version, 40) + " -> ";
  return fmt::format("{}   {} {}{}\n", deviceLabel(run, device), firstLine(device.platform, 40), from,
                     firstLine(device.driver_version, 40));
}

std::string counts(const RunRecord& run, const DeviceRecord& device) {
  std::map<Outcome, size_t> byOutcome;
  for (const CaseRecord& record : device.cases) ++byOutcome[record.outcome];
  std::map<FindingKind, size_t> byKind;
  for (const Finding& finding : run.judgement.findings) {
    if (finding.device == device.key && !isListed(finding)) byKind[finding.kind] += finding.cases.size();
  }
  std::vector<std::string> parts;
  parts.reserve(byOutcome.size() + byKind.size());
  for (const auto& [outcome, count] : byOutcome) parts.push_back(fmt::format("{} {}", count, name(outcome)));
  for (const auto& [kind, count] : byKind)
    parts.push_back(fmt::format("{} {}", count, kCountedKinds.at(kind)));
  return fmt::format("  {}: {}\n", counted(device.cases.size(), "case"), fmt::join(parts, ", "));
}

}  // namespace

std::string summaryText(const RunRecord& run) {
  std::map<std::string, std::vector<const Finding*>> byDevice;
  for (const Finding& finding : run.judgement.findings) {
    if (isListed(finding)) byDevice[finding.device].push_back(&finding);
  }
  const size_t room = std::max<size_t>(kFindingLines / std::max<size_t>(byDevice.size(), 1), 2);
  std::string text;
  for (const DeviceRecord& device : run.devices) {
    text += heading(run, device) + findingsText(byDevice[device.key], &device, room) + counts(run, device);
  }
  if (!byDevice[""].empty()) text += "this machine\n" + findingsText(byDevice[""], nullptr, room);
  return text;
}

}  // namespace clgate
