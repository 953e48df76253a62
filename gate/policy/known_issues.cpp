#include "gate/policy/known_issues.hpp"

#include <sstream>

#include <fmt/format.h>
#include "cmake/embedded.hpp"
#include "core/records/random_cases.hpp"
#include "core/system/text.hpp"

namespace clgate {
namespace {

// The first dotted number in a driver's version: {3, 1} in "3.1+debian". 6.0 and 6.0.0 are the same.
std::vector<uint64_t> versionNumbers(const std::string& version) {
  std::istringstream text(version.substr(std::min(version.find_first_of("0123456789"), version.size())));
  std::vector<uint64_t> numbers;
  for (uint64_t number = 0; text >> number;) {
    numbers.push_back(number);
    if (text.get() != '.') break;
  }
  while (numbers.size() > 1 && numbers.back() == 0) numbers.pop_back();
  return numbers;
}

DriverRange readRange(const TomlTable& table) {
  table.allowOnly({"platform", "type", "from", "to"});
  DriverRange range{table.text("platform"), table.text("type", "*"), versionNumbers(table.text("from")),
                    versionNumbers(table.text("to"))};
  if (range.oldest.empty() || range.newest < range.oldest) {
    table.reject("to", R"("from" and "to" must be version numbers, in that order)");
  }
  return range;
}

KnownIssue readIssue(const TomlTable& table) {
  KnownIssue issue{.bounds =
                       FailureBounds::read(table, {"title", "spec", "drivers", "cases", "outcomes",
                                                   "intermittent", "varies", "never_ends", "passes_on"})};
  issue.mark = {table.text("title"), table.text("spec"), table.flag("intermittent"), table.flag("varies")};
  issue.neverEnds = table.flag("never_ends");
  issue.cases = table.texts("cases");
  for (const auto& range : table.tables("drivers")) issue.drivers.push_back(readRange(range));
  for (const auto& outcome : table.texts("outcomes")) {
    if (outcome != "fail" && outcome != "crash" && outcome != "timeout") {
      table.reject("outcomes", "an outcome must be fail, crash or timeout");
    }
    issue.outcomes.push_back(fromName<Outcome>(outcome));
  }
  if (issue.drivers.empty() || issue.cases.empty() || issue.outcomes.empty() ||
      issue.bounds.signatures.empty()) {
    table.reject("", "an issue needs drivers, cases, outcomes and signatures");
  }
  if (std::ranges::any_of(issue.cases, isHealthCase)) table.reject("cases", "health cases cannot be excused");
  return issue;
}

bool namesDriver(const KnownIssue& issue, const DeviceRecord& device) {
  const auto version = versionNumbers(device.driver_version);
  return std::ranges::any_of(issue.drivers, [&](const DriverRange& range) {
    return globMatchesAnyCase(range.platform, device.platform) &&
           globMatchesAnyCase(range.type, device.type) && range.oldest <= version && version <= range.newest;
  });
}

bool covers(const KnownIssue& issue, const DeviceRecord& device, const std::string& id, Outcome outcome) {
  return std::ranges::count(issue.outcomes, outcome) > 0 && namesDriver(issue, device) &&
         anyGlobMatches(issue.cases, id);
}

// An issue that names every graph says nothing of any one.
bool singlesOut(const KnownIssue& issue, const DeviceRecord& device, const std::string& id, Outcome outcome) {
  return covers(issue, device, id, outcome) &&
         !(isGraphCase(id) && anyGlobMatches(issue.cases, random::RandomId{.isGraph = true}.standIn()));
}

// The key that a site's issue should have for this failure, and lacks.
const char* lackingBound(const KnownIssue& issue, const CaseRecord& record, const std::string& signature) {
  if (record.outcome == Outcome::fail)
    return sizeOf(record, signature) != nullptr && !issue.bounds.mostWrong ? "most_wrong" : nullptr;
  return issue.bounds.calls.empty() && signature.find(" in ") == std::string::npos ? "calls" : nullptr;
}

}  // namespace

KnownIssues readKnownIssues(const TomlTable& file) {
  file.allowOnly({"issue"});
  KnownIssues issues;
  for (const auto& table : file.tables("issue")) issues.push_back(readIssue(table));
  return issues;
}

KnownIssues shippedKnownIssues() {
  KnownIssues all;
  for (const auto& [file, text] : embeddedFiles()) {
    if (!file.starts_with("known-issues/")) continue;
    std::ranges::move(readKnownIssues(TomlTable::parse(text, std::string(file))), std::back_inserter(all));
  }
  return all;
}

KnownIssueMatch matchKnownIssue(const KnownIssues& issues, const DeviceRecord& device,
                                const CaseRecord& record) {
  if (isHealthCase(record.id)) return {};
  KnownIssueMatch match;
  for (const std::string& signature : record.signatures) {
    std::string beyond;
    const auto found = std::ranges::find_if(issues, [&](const KnownIssue& issue) {
      if (!anyGlobMatches(issue.bounds.signatures, signature) ||
          !covers(issue, device, record.id, record.outcome))
        return false;
      const std::string how = issue.bounds.excess(record, signature);
      if (!how.empty())
        beyond = fmt::format("a failure goes beyond the known issue \"{}\": {}", issue.mark.title, how);
      return how.empty();
    });
    if (found == issues.end()) return {.remark = beyond};
    if (match.mark.empty()) match.mark = found->mark;
    // Another issue's signature must not change unnoticed in the same case.
    // A graph meets several faults at once, and its signatures name each one's command.
    match.mark.varies = isGraphCase(record.id) ? match.mark.varies || found->mark.varies
                                               : match.mark.varies && found->mark.varies;
    if (const char* key = lackingBound(*found, record, signature))
      match.remark = fmt::format("the known issue \"{}\" has no \"{}\", so it excuses any such failure",
                                 found->mark.title, key);
  }
  return match;
}

KnownIssues issuesOf(const KnownIssues& issues, const DeviceRecord& device) {
  KnownIssues own;
  std::ranges::copy_if(issues, std::back_inserter(own),
                       [&](const KnownIssue& it) { return namesDriver(it, device); });
  return own;
}

bool mayCrash(const KnownIssues& issues, const DeviceRecord& device, const std::string& id) {
  return std::ranges::any_of(
      issues, [&](const KnownIssue& issue) { return singlesOut(issue, device, id, Outcome::crash); });
}

bool mayNeverEnd(const KnownIssues& issues, const DeviceRecord& device, const std::string& id) {
  return std::ranges::any_of(issues, [&](const KnownIssue& issue) {
    return issue.neverEnds && singlesOut(issue, device, id, Outcome::timeout);
  });
}

bool crashesByChance(const KnownIssues& issues, const DeviceRecord& device, const std::string& id) {
  return std::ranges::any_of(issues, [&](const KnownIssue& issue) {
    return (issue.mark.varies || issue.mark.intermittent) && singlesOut(issue, device, id, Outcome::crash);
  });
}

}  // namespace clgate
