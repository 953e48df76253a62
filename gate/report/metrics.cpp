// Prometheus' text format. No label holds a case, a cause or a card, so a machine has about 20 series.
#include <fmt/format.h>

#include "core/system/text.hpp"
#include "gate/fleet/age.hpp"
#include "gate/report/reports.hpp"

namespace clgate {
namespace {

// From a series' labels to its value.
using MetricSeries = std::map<std::string, double>;

std::string metricLabel(const char* key, const std::string& value) {
  std::string escaped;
  for (const char letter : firstLine(value, 120)) {
    if (letter == '\\' || letter == '"') escaped += '\\';
    escaped += letter;
  }
  return fmt::format("{}=\"{}\"", key, escaped);
}

// One for each of the enumeration's names, so that no series comes and goes.
MetricSeries zeroSeries(const char* key, const auto& names) {
  MetricSeries series;
  for (const char* value : names) series[metricLabel(key, value)] = 0;
  return series;
}

std::string gaugeText(const char* metric, const char* help, const MetricSeries& series) {
  std::string text = fmt::format("# HELP clgate_{0} {1}\n# TYPE clgate_{0} gauge\n", metric, help);
  for (const auto& [labels, value] : series)
    text += fmt::format("clgate_{}{} {}\n", metric, labels.empty() ? "" : "{" + labels + "}", value);
  return text;
}

}  // namespace

std::string metricsText(const RunRecord& run) {
  MetricSeries verdicts = zeroSeries("verdict", namesOf(Verdict{}));
  ++verdicts[metricLabel("verdict", name(run.judgement.verdict))];
  MetricSeries findings = zeroSeries("effect", namesOf(Verdict{}));
  for (const Finding& finding : run.judgement.findings)
    ++findings[metricLabel("effect", name(finding.effect))];
  MetricSeries cases = zeroSeries("outcome", namesOf(Outcome{}));
  MetricSeries devices;
  for (const DeviceRecord& device : run.devices) {
    ++devices[metricLabel("device", device.name) + "," + metricLabel("driver", device.driver_version)];
    for (const char* outcome : namesOf(Outcome{})) {
      cases[metricLabel("outcome", outcome)] += static_cast<double>(
          std::ranges::count(device.cases, fromName<Outcome>(outcome), &CaseRecord::outcome));
    }
  }
  const std::string about =
      fmt::format("{},{},{}", metricLabel("tier", name(run.selection.tier)),
                  metricLabel("filtered", run.selection.filter == "*" ? "false" : "true"),
                  metricLabel("version", run.clgate_version));
  const auto start = static_cast<double>(fleet::parseUtc(run.started).value_or(0));
  return gaugeText("verdict", "1 for the run's verdict, and 0 for the others.", verdicts) +
         gaugeText("run_info", "The run's tier, whether a filter narrowed it, and clgate's version.",
                   {{about, 1}}) +
         gaugeText("run_finished", "1 where every planned case ran.", {{"", run.finished ? 1 : 0}}) +
         gaugeText("run_start_timestamp_seconds", "When the run started.", {{"", start}}) +
         gaugeText("run_duration_seconds", "How long the run took.", {{"", run.seconds}}) +
         gaugeText("devices", "Tested devices, by model and driver version.", devices) +
         gaugeText("cases", "Cases on all devices, by outcome. Excused failures are among them.", cases) +
         gaugeText("findings", "Findings, by what each alone would make of the run.", findings);
}

}  // namespace clgate
