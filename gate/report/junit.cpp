// The file has a failure or an error exactly where the verdict is not an approval.
#include <fmt/format.h>

#include <pugixml.hpp>
#include <sstream>

#include "core/system/text.hpp"
#include "gate/report/advice.hpp"
#include "gate/report/reports.hpp"
#include "gate/report/wording.hpp"
#include "gate/verdict/finding_parts.hpp"

namespace clgate {
namespace {

void setAttribute(pugi::xml_node node, const char* attribute, const std::string& value) {
  node.append_attribute(attribute) = printable(value).c_str();
}

pugi::xml_node addTestCase(pugi::xml_node suite, const std::string& className, const std::string& id,
                           double seconds) {
  auto node = suite.append_child("testcase");
  setAttribute(node, "classname", className);
  setAttribute(node, "name", id);
  setAttribute(node, "time", fmt::format("{:.3f}", seconds));
  return node;
}

// Jenkins shows the message, and GitLab the text.
void addResult(pugi::xml_node testCase, const char* element, const std::string& message,
               const std::string& text) {
  auto node = testCase.append_child(element);
  setAttribute(node, "message", firstLine(message));
  node.text() = printable(text).c_str();
}

void addCounts(pugi::xml_node node, double seconds) {
  const auto count = [&](const char* path) { return std::to_string(node.select_nodes(path).size()); };
  setAttribute(node, "tests", count(".//testcase"));
  setAttribute(node, "failures", count(".//failure"));
  setAttribute(node, "errors", count(".//error"));
  if (node.parent().type() != pugi::node_document) setAttribute(node, "skipped", count(".//skipped"));
  setAttribute(node, "time", fmt::format("{:.3f}", seconds));
}

void addCase(pugi::xml_node testCase, const CaseRecord& record, const Finding* finding) {
  const auto text = fullText(record);
  const auto label = finding == nullptr ? name(record.outcome) : name(finding->kind);
  if (finding != nullptr && finding->effect != Verdict::approved) {
    const bool judged = finding->effect == Verdict::blocked;
    addResult(testCase, judged ? "failure" : "error",
              label + ": " + (record.message.empty() ? finding->cause : record.message), text);
  } else if (record.outcome != Outcome::pass) {
    addResult(testCase, "skipped", label + ": " + (finding == nullptr ? record.message : finding->cause),
              text);
  }
}

pugi::xml_node addSuite(pugi::xml_node root, const RunRecord& run, const std::string& suiteName) {
  auto suite = root.append_child("testsuite");
  setAttribute(suite, "name", suiteName);
  setAttribute(suite, "hostname", run.host.name);
  setAttribute(suite, "timestamp", run.started.substr(0, run.started.find('Z')));
  return suite;
}

void addDevice(pugi::xml_node root, const RunRecord& run, const DeviceRecord& device) {
  std::map<std::string_view, const Finding*> findingOf;
  for (const Finding& finding : run.judgement.findings) {
    for (const std::string& id : casesOn(finding, device)) findingOf.try_emplace(id, &finding);
  }
  std::string label = deviceLabel(run, device);
  auto suite = addSuite(root, run, label);
  // Jenkins splits a class name at its dots.
  std::ranges::replace(label, '.', '_');
  double seconds = 0;
  for (const CaseRecord& record : device.cases) {
    addCase(addTestCase(suite, label + "." + areaOf(record.id), record.id, record.seconds), record,
            findingOf[record.id]);
    seconds += record.seconds;
  }
  addCounts(suite, seconds);
}

// Carries the reasons that belong to no case, such as a device that is gone.
void addVerdict(pugi::xml_node root, const RunRecord& run) {
  const auto& [verdict, reason, findings, changes] = run.judgement;
  auto suite = addSuite(root, run, "clgate");
  auto testCase = addTestCase(suite, "clgate.verdict", "verdict", 0);
  if (verdict != Verdict::approved) {
    const auto line = verdictLine(verdict, reason);
    addResult(testCase, verdict == Verdict::blocked ? "failure" : "error", line,
              summaryText(run) + nextStepsText(run.next_steps) + line);
  }
  addCounts(suite, 0);
}

}  // namespace

std::string junitText(const RunRecord& run) {
  pugi::xml_document document;
  auto root = document.append_child("testsuites");
  setAttribute(root, "name", "clgate");
  addVerdict(root, run);
  for (const DeviceRecord& device : run.devices) addDevice(root, run, device);
  addCounts(root, run.seconds);
  std::ostringstream text;
  document.save(text, " ");
  return text.str();
}

}  // namespace clgate
