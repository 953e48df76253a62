#include "gate/policy/known_issues.hpp"

#include <sstream>

#include "cmake/embedded.hpp"
#include "gate/policy/policy.hpp"
#include "records/text.hpp"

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
  table.allowOnly(
      {"title", "spec", "drivers", "cases", "outcomes", "signatures", "intermittent", "varies", "passes_on"});
  KnownIssue issue{
      .mark = {table.text("title"), table.text("spec"), table.flag("intermittent"), table.flag("varies")},
      .cases = table.texts("cases"),
      .signatures = table.texts("signatures")};
  for (const auto& range : table.tables("drivers")) issue.drivers.push_back(readRange(range));
  for (const auto& outcome : table.texts("outcomes")) {
    if (outcome != "fail" && outcome != "crash" && outcome != "timeout") {
      table.reject("outcomes", "an outcome must be fail, crash or timeout");
    }
    issue.outcomes.push_back(fromName<Outcome>(outcome));
  }
  if (issue.drivers.empty() || issue.cases.empty() || issue.outcomes.empty() || issue.signatures.empty()) {
    table.reject("", "an issue needs drivers, cases, outcomes and signatures");
  }
  if (std::ranges::any_of(issue.cases, isHealthCase)) table.reject("cases", "health cases cannot be excused");
  return issue;
}

bool covers(const KnownIssue& issue, const DeviceRecord& device, const CaseRecord& record) {
  const auto version = versionNumbers(device.driver_version);
  const auto holdsDevice = [&](const DriverRange& range) {
    return globMatchesAnyCase(range.platform, device.platform) &&
           globMatchesAnyCase(range.type, device.type) && range.oldest <= version && version <= range.newest;
  };
  return std::ranges::any_of(issue.drivers, holdsDevice) && anyGlobMatches(issue.cases, record.id) &&
         std::ranges::count(issue.outcomes, record.outcome) > 0;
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

KnownIssueMark matchKnownIssue(const KnownIssues& issues, const DeviceRecord& device,
                               const CaseRecord& record) {
  if (isHealthCase(record.id)) return {};
  KnownIssueMark first;
  for (const std::string& signature : record.signatures) {
    const auto found = std::ranges::find_if(issues, [&](const KnownIssue& issue) {
      const bool listed = std::ranges::count(issue.signatures, signature) > 0;
      return (listed || anyGlobMatches(issue.signatures, signature)) && covers(issue, device, record);
    });
    if (found == issues.end()) return {};
    if (first.empty()) first = found->mark;
    // Another issue's signature must not change unseen beside it.
    first.varies = first.varies && found->mark.varies;
  }
  return first;
}

}  // namespace clgate
