#include "gate/repro/bug_report.hpp"

#include <fmt/format.h>

#include "core/records/random_cases.hpp"
#include "core/system/text.hpp"

namespace clgate::repro {
namespace {

// More backticks than the text has in a row, so that it cannot end its own quotation.
std::string fenceFor(const std::string& text, size_t least) {
  std::string fence(least, '`');
  while (text.find(fence) != std::string::npos) fence += '`';
  return fence;
}

std::string inlineCode(const std::string& text) {
  const std::string line = firstLine(text);
  const std::string fence = fenceFor(line, 1);
  const char* space = fence.size() > 1 || line.empty() ? " " : "";
  return fence + space + line + space + fence;
}

std::string block(const std::string& text) {
  const std::string shown = printable(text);
  return fmt::format("{0}\n{1}{2}{0}\n", fenceFor(shown, 3), shown, shown.ends_with('\n') ? "" : "\n");
}

// Messages read "... is 3, expected 4".
std::string expectation(const BugReport& report) {
  if (report.record.outcome == Outcome::timeout) return "Every call returns.\n";
  if (report.record.outcome == Outcome::crash) return "Every call returns a code, and the process goes on.\n";
  const std::string message = firstLine(report.fault ? report.fault->message : report.record.message, 2000);
  if (const size_t at = message.find("expected "); at != std::string::npos) {
    const size_t semicolon = message.rfind("; ", at);
    const size_t start = semicolon == std::string::npos ? 0 : semicolon + 2;
    const size_t value = at + std::string_view("expected ").size();
    return fmt::format("{}, where the driver gives this: {}\n",
                       inlineCode(message.substr(value, message.find("; ", value) - value)),
                       inlineCode(message.substr(start, message.find_last_not_of(", ", at - 1) + 1 - start)));
  }
  if (report.fault && report.fault->check == Check::code)
    return "The call is valid, and returns `CL_SUCCESS`.\n";
  return "The behaviour that the section above requires. The message below says how the driver departs from "
         "it.\n";
}

std::string steps(const BugReport& report) {
  if (!report.fault)
    return fmt::format("There is no C program for this fault: the case {}.\n", report.obstacle);
  std::string files = inlineCode(kSourceFile);
  for (const std::string& file : report.reproducer.files) files += ", " + inlineCode(file);
  std::string text = fmt::format(
      "Attached: {}.\n\n{}\nIt exits non-zero while {}. Status 2 means that it cannot tell, as on a device "
      "without a feature that it needs.\n\n{}\n",
      files, block(fmt::format("{} && ./a.out", kBuildCommand)), describe(report.fault->check),
      reproductionSentence(report.testRun));
  return report.testRun.output.empty() ? text : text + "\n" + block(report.testRun.output);
}

}  // namespace

std::string reproductionSentence(const ReproducerRun& testRun) {
  if (testRun.state == ReproducerRun::State::notBuilt) return fmt::format("It was not run: {}.", testRun.how);
  return fmt::format("The fault {} ({}).",
                     testRun.state == ReproducerRun::State::reproduced ? "reproduced" : "did not reproduce",
                     testRun.how);
}

std::string markdown(const BugReport& report) {
  const DeviceRecord& device = report.device;
  const CaseRecord& record = report.record;
  const std::string& title = record.known_issue.empty() ? record.cause : record.known_issue.title;
  std::string text = fmt::format("# {}\n\n", inlineCode(title.empty() ? record.id : title));
  const auto item = [&](const char* label, const std::string& value) {
    text += fmt::format("- {}: {}\n", label, inlineCode(value));
  };
  item("Device", fmt::format("{} ({}, {})", device.name, device.vendor, device.version));
  item("Driver", device.driver_version);
  item("Platform", fmt::format("{}, {}", device.platform, device.platform_version));
  item("System", report.system);
  item("Loader", report.loader);
  item("Found by", fmt::format("clgate {}, case {}", CLGATE_VERSION, record.id));
  item("Specification", specificationSection(record, report.fault));
  text += fmt::format("\n## Expected\n\n{}\n## Actual\n\n{}", expectation(report), block(record.message));
  if (!record.log.empty()) text += "\n" + block(record.log);
  if (const auto& reduction = report.reduction) {
    text += fmt::format(
        "\n## The {}\n\nIt was reduced from a random one{}. The features that remain: {}.\n\n{}\n",
        isGraphCase(record.id) ? "graph" : "kernel", reduction->isFinished ? "" : " until the time ran out",
        inlineCode(reduction->features), block(reduction->source));
    text += isGraphCase(record.id)
                ? "Each step has a number, which also names the object and the event that it makes.\n"
                : fmt::format("The folder `{}` holds it as a case for `clgate run --cases`.\n", kCaseFolder);
  }
  return text + fmt::format("\n## To reproduce\n\n{}\nWith clgate:\n\n{}", steps(report),
                            block(report.rerunCommand));
}

}  // namespace clgate::repro
