#include "gate/report/wording.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/system/text.hpp"
#include "gate/verdict/card_identity.hpp"
#include "gate/verdict/finding_parts.hpp"
#include "gate/verdict/reason.hpp"

namespace clgate {
namespace {

using enum FindingKind;

constexpr size_t kMostNamedDevices = 2;
constexpr size_t kMostNamedAreas = 3;
constexpr size_t kDetailWidth = 160;

const std::map<FindingKind, const char*> kCountedKinds{
    {unchanged, "failing on both"}, {fixed, "fixed"}, {improved, "improved"}, {left_out, "left out"}};

// "sync/mirror" where every id starts so, or else the first few areas.
std::string placeOfCases(const std::set<std::string>& ids) {
  const std::string shared(ids.begin()->begin(), std::ranges::mismatch(*ids.begin(), *ids.rbegin()).in1);
  if (const size_t end = shared.rfind('/'); end != std::string::npos)
    return firstLine(shared.substr(0, end), 60);
  std::vector<std::string> areas;
  for (const std::string& id : ids) {
    if (areas.empty() || areas.back() != areaOf(id)) areas.push_back(areaOf(id));
  }
  const size_t count = areas.size();
  if (count > kMostNamedAreas) return counted(count, "area");
  return firstLine(fmt::format("{}", fmt::join(areas, ", ")), 60);
}

std::string triesOf(const Finding& finding, const RunRecord& run) {
  const auto example = exampleIn(run, finding);
  if (!example || !isIntermittent(example->record)) return "";
  const auto& tries = example->record.tries;
  return fmt::format("{} of {} tries", std::ranges::count_if(tries, isFailure), tries.size());
}

std::string devicesOf(const CasesByDevice& touched, const RunRecord& run) {
  std::vector<std::string> labels;
  for (const DeviceRecord& device : run.devices) {
    if (touched.contains(device.key)) labels.push_back(deviceLabel(run, device));
  }
  if (labels.empty() || run.devices.size() == 1) return "";
  if (labels.size() == run.devices.size()) return fmt::format("on all {} devices", labels.size());
  const size_t count = labels.size();
  labels.resize(std::min(count, kMostNamedDevices));
  return "on " + someOf(labels, count);
}

}  // namespace

std::string deviceLabel(const RunRecord& run, const DeviceRecord& device) {
  return labelAmong(listedDevices(run), device);
}

std::vector<DriverLine> driverLines(const RunRecord& run) {
  std::map<std::pair<std::string, std::string>, size_t> counts;
  for (const DeviceRecord& device : run.devices) {
    const auto change = std::ranges::find(run.judgement.changes, device.key, &DriverChange::device);
    const auto from =
        change == run.judgement.changes.end() ? "" : firstLine(change->baseline_driver_version, 40) + " -> ";
    ++counts[{firstLine(device.name, 80), fmt::format("{} {}{}", firstLine(device.platform, 40), from,
                                                      firstLine(device.driver_version, 40))}];
  }
  std::vector<DriverLine> lines;
  lines.reserve(counts.size());
  for (const auto& [line, count] : counts)
    lines.push_back({count == 1 ? line.first : fmt::format("{} x {}", count, line.first), line.second});
  return lines;
}

std::string extentOf(const Finding& finding, const RunRecord& run) {
  const CasesByDevice touched = finding.casesByDevice();
  std::set<std::string> ids;
  for (const auto& [device, cases] : touched) ids.insert(cases.begin(), cases.end());
  std::vector<std::string> parts{"", triesOf(finding, run), devicesOf(touched, run)};
  if (ids.size() == 1) parts.front() = firstLine(*ids.begin(), 70);
  if (ids.size() > 1) parts.front() = fmt::format("{} cases in {}", ids.size(), placeOfCases(ids));
  if (!ids.empty() && labelOf(finding) != spaced(name(finding.kind)))
    parts.front().insert(0, name(finding.kind) + ": ");
  std::erase(parts, "");
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::string inBrackets(const std::string& text) { return text.empty() ? "" : "  (" + text + ")"; }

std::vector<std::string> exampleLines(const Finding& finding) {
  // The doctor's own lines say more of the machine.
  if (finding.detail.empty() || finding.device.empty()) return {};
  const bool isOneOfMany = finding.cases.size() > 1;
  if (!isOneOfMany && finding.cause.starts_with(finding.detail)) return {};
  auto lines = splitAt((isOneOfMany ? finding.cases.front() + ": " : "") + finding.detail, '\n');
  for (std::string& line : lines) line = firstLine(line, kDetailWidth);
  return lines;
}

std::span<const Finding> findingsInTheWay(const RunRecord& run) {
  const auto& findings = run.judgement.findings;
  return {findings.begin(), std::ranges::find(findings, Verdict::approved, &Finding::effect)};
}

std::string countsByLabel(std::span<const Finding> findings) {
  std::vector<std::string> labels;
  std::map<std::string, size_t> counts;
  for (const Finding& finding : findings) {
    if (++counts[labelOf(finding)] == 1) labels.push_back(labelOf(finding));
  }
  for (std::string& label : labels) label = fmt::format("{} {}", counts[label], label);
  return fmt::format("{}", fmt::join(labels, ", "));
}

std::string caseCounts(const RunRecord& run) {
  size_t total = 0;
  std::map<Outcome, size_t> byOutcome;
  for (const DeviceRecord& device : run.devices) {
    total += device.cases.size();
    for (const CaseRecord& record : device.cases) ++byOutcome[record.outcome];
  }
  std::map<FindingKind, size_t> byKind;
  for (const Finding& finding : run.judgement.findings) {
    if (!isOnlyCounted(finding)) continue;
    for (const auto& [device, cases] : finding.casesByDevice()) byKind[finding.kind] += cases.size();
  }
  std::vector<std::string> parts;
  parts.reserve(byOutcome.size() + byKind.size());
  for (const auto& [outcome, count] : byOutcome) parts.push_back(fmt::format("{} {}", count, name(outcome)));
  for (const auto& [kind, count] : byKind)
    parts.push_back(fmt::format("{} {}", count, kCountedKinds.at(kind)));
  return fmt::format("{}: {}", counted(total, "case"), fmt::join(parts, ", "));
}

bool isOnlyCounted(const Finding& finding) {
  return finding.effect == Verdict::approved && kCountedKinds.contains(finding.kind);
}

}  // namespace clgate
