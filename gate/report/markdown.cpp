// summary.md. Whatever a driver or a user wrote stands in a code span, where it is no markup, link or
// mention.
#include <fmt/format.h>

#include "core/system/text.hpp"
#include "gate/report/reports.hpp"
#include "gate/report/wording.hpp"
#include "gate/verdict/reason.hpp"

namespace clgate {
namespace {

// A chat message has room for about 4,000 characters, and the counts and the next step follow.
constexpr size_t kMostBytesOfFindings = 2600;
constexpr size_t kMostListedModels = 4;

// A backtick would end the span, and chat servers read "<!channel>" even within one.
std::string codeSpan(const std::string& text, size_t width = 160) {
  std::string span;
  for (const char letter : firstLine(text, width))
    span += letter == '`' || letter == '<' ? fmt::format("\\x{:02x}", letter) : std::string(1, letter);
  return span.find_first_not_of(" \t") == std::string::npos ? "" : "`" + span + "`";
}

// One that was cut or escaped would do something else.
std::string commandSpan(const std::string& command) {
  const std::string span = codeSpan(command, 400);
  return span == "`" + command + "`" ? span : "The command is in report.html.";
}

std::string markdownOf(const Finding& finding, const RunRecord& run, bool withExample) {
  std::string text = fmt::format("- **{}**: {}{}\n", labelOf(finding), codeSpan(finding.cause, 110),
                                 inBrackets(codeSpan(extentOf(finding, run))));
  if (!withExample) return text;
  if (const auto lines = exampleLines(finding); !lines.empty())
    text += "  - " + codeSpan(lines.front()) + "\n";
  return finding.command.empty() ? text : text + "  - " + commandSpan(finding.command) + "\n";
}

std::string markdownOfFindings(const RunRecord& run) {
  const std::span findings(run.judgement.findings);
  const size_t mattering = findingsInTheWay(run).size();
  std::string text;
  size_t shown = 0;
  for (; shown < mattering && text.size() < kMostBytesOfFindings; ++shown)
    text += markdownOf(findings[shown], run, shown == 0);
  if (shown < mattering)
    text += fmt::format("- and {}\n", countsByLabel(findings.first(mattering).subspan(shown)));
  if (mattering < findings.size())
    text += fmt::format("- with no effect on the verdict: {}\n", countsByLabel(findings.subspan(mattering)));
  return text.empty() ? "" : text + "\n";
}

}  // namespace

std::string markdownText(const RunRecord& run) {
  std::string text = fmt::format("### clgate: {} on {}\n\n{}\n\n", verdictWord(run.judgement.verdict),
                                 codeSpan(run.host.name, 64), codeSpan(run.judgement.reason, 300));
  auto lines = driverLines(run);
  lines.resize(std::min(lines.size(), kMostListedModels));
  for (const DriverLine& line : lines)
    text += fmt::format("{} with {}\n\n", codeSpan(line.devices), codeSpan(line.driver));
  text += markdownOfFindings(run);
  if (!run.devices.empty()) text += caseCounts(run) + "\n\n";
  if (!run.next_steps.empty()) text += "**Next**\n\n";
  for (const std::string& step : run.next_steps) {
    // A sentence may name a driver.
    text += codeSpan(step, 400) + "\n\n";
    if (const size_t end = step.find('\n'); end != std::string::npos)
      text += commandSpan(step.substr(end + 1)) + "\n\n";
  }
  return text.substr(0, text.size() - 1);
}

}  // namespace clgate
