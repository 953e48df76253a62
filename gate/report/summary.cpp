#include <fmt/format.h>
#include <fmt/ranges.h>

#include <sstream>

#include "core/system/text.hpp"
#include "gate/doctor/text.hpp"
#include "gate/report/reports.hpp"
#include "gate/repro/command_lines.hpp"

namespace clgate {
namespace {

// A screen of 24 lines, less those of the verdict, the report's path and the prompt.
constexpr size_t kScreenLines = 21;
// A device's heading, its counts, and "and 3 more findings".
constexpr size_t kFrameLines = 3;
constexpr size_t kMostHarmlessFindings = 4;
constexpr size_t kCauseWidth = 110;
constexpr size_t kDetailWidth = 190;

using enum FindingKind;

// These are only counted.
const std::map<FindingKind, const char*> kCountedKinds{
    {fixed, "fixed"}, {unchanged, "failing on both"}, {left_out, "left out"}};

bool isListed(const Finding& finding) {
  return finding.effect != Verdict::approved || !kCountedKinds.contains(finding.kind);
}

// " in sync/mirror", where every id starts so.
std::string sharedFolder(const std::vector<std::string>& ids) {
  const auto [lowest, highest] = std::ranges::minmax(ids);
  const std::string shared(lowest.begin(), std::ranges::mismatch(lowest, highest).in1);
  const size_t end = shared.rfind('/');
  return end == std::string::npos ? "" : " in " + firstLine(shared.substr(0, end), 60);
}

std::string extent(const Finding& finding, const DeviceRecord* device) {
  if (finding.cases.empty()) return "";
  auto text = finding.cases.size() == 1 ? firstLine(finding.cases.front(), 60)
                                        : counted(finding.cases.size(), "case") + sharedFolder(finding.cases);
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
  const bool hasDetail = !finding.cases.empty() || finding.kind == faulty_card;
  if (finding.effect == Verdict::approved || !hasDetail || finding.detail == finding.cause) return lines;
  std::istringstream detail((finding.cases.size() <= 1 ? "" : finding.cases.front() + ": ") + finding.detail);
  for (std::string line; lines.size() < 3 && std::getline(detail, line);) {
    lines.push_back(fmt::format("  {:<12} {}", "", firstLine(line, kDetailWidth)));
  }
  return lines;
}

using Findings = std::vector<const Finding*>;

// The screen's lines go first to the titles of the findings that prevent an approval, then to their details,
// then to other titles.
std::string findingsText(const Findings& findings, const DeviceRecord* device, size_t room,
                         const repro::Hints& hints = {}) {
  const auto matters = [](const Finding* finding) { return finding->effect != Verdict::approved; };
  const size_t mattering = std::ranges::count_if(findings, matters);
  size_t spare = std::max(room - std::min(room, mattering), room / 6);
  std::vector<std::string> lines;
  size_t shown = 0;
  for (; shown < std::min(findings.size(), mattering + kMostHarmlessFindings) && lines.size() < room;
       ++shown) {
    auto own = linesOf(*findings[shown], device);
    if (const auto hint = hints.commandFor(*findings[shown]); !hint.empty()) {
      own.push_back(fmt::format("  {:<12} {}", "", hint));
    }
    own.resize(std::min(own.size(), 1 + spare));
    spare -= own.size() - 1;
    lines.insert(lines.end(), own.begin(), own.end());
  }
  if (shown < findings.size()) {
    lines.push_back(fmt::format("  and {} in the report", counted(findings.size() - shown, "more finding")));
  }
  return lines.empty() ? "" : fmt::format("{}\n", fmt::join(lines, "\n"));
}

std::string driverText(const RunRecord& run, const DeviceRecord& device) {
  const auto change = std::ranges::find(run.judgement.changes, device.key, &DriverChange::device);
  const auto from =
      change == run.judgement.changes.end() ? "" : firstLine(change->baseline_driver_version, 40) + " -> ";
  return fmt::format("   {} {}{}\n", firstLine(device.platform, 40), from,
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

std::string summaryText(const RunRecord& run, const fs::path& folder) {
  std::map<std::string, Findings> byDevice;
  for (const Finding& finding : run.judgement.findings) {
    if (isListed(finding)) byDevice[finding.device].push_back(&finding);
  }
  const auto body = [&](const DeviceRecord& device, size_t room, const repro::Hints& hints = {}) {
    return driverText(run, device) + findingsText(byDevice[device.key], &device, room, hints) +
           counts(run, device);
  };
  // Identical cards with identical results are shown once.
  std::map<std::string, std::vector<const DeviceRecord*>> alike;
  for (const DeviceRecord& device : run.devices)
    alike[device.name + body(device, SIZE_MAX - 1)].push_back(&device);

  const size_t sections = alike.size() + (byDevice[""].empty() ? 0 : 1);
  const auto share = [](size_t lines, size_t among) {
    return std::max(lines / std::max<size_t>(among, 1), kFrameLines + 1) - kFrameLines;
  };
  std::string machine = doctor::summaryOf(run);
  const auto linesLeft = [&] {
    return kScreenLines - std::min<size_t>(kScreenLines, std::ranges::count(machine, '\n'));
  };
  if (!byDevice[""].empty())
    machine.insert(0, "this machine\n" + findingsText(byDevice[""], nullptr, share(linesLeft(), sections)));
  const size_t room = share(linesLeft(), alike.size());
  std::string text;
  for (const auto& [shown, devices] : alike) {
    const DeviceRecord& first = *devices.front();
    text += devices.size() == 1 ? deviceLabel(run, first)
                                : fmt::format("{} x {}", devices.size(), firstLine(first.name, 80));
    text += body(first, room, {&run, folder});
  }
  return text + machine;
}

}  // namespace clgate
