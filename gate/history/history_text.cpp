#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <span>

#include "core/records/measurements.hpp"
#include "core/system/text.hpp"
#include "gate/history/history.hpp"

namespace clgate::history {
namespace {

constexpr size_t kMostEndedFaults = 5;
constexpr size_t kMostFlakyCases = 10;
constexpr size_t kMostPlots = 10;
constexpr size_t kPlotColumns = 24;
// A plot is at least this many times as high as its floor, so that noise looks flat.
constexpr double kLeastPlotRange = 1.5;

std::string dayOf(const RunEntry& run) { return run.started.substr(0, run.started.find('T')); }

std::string driversOf(const RunEntry& run) {
  std::set<std::string> drivers;
  for (const DriverOnDevice& it : run.drivers)
    drivers.insert(firstLine(it.platform, 40) + " " + firstLine(it.version, 40));
  return drivers.empty() ? "no device" : fmt::format("{}", fmt::join(drivers, ", "));
}

// The runs from `first` on that have its drivers.
std::span<const RunEntry> periodFrom(const History& history, size_t first) {
  const std::span runs(history.runs);
  size_t end = first + 1;
  while (end < runs.size() && driversOf(runs[end]) == driversOf(runs[first]) &&
         std::ranges::none_of(runs[end].drivers, &DriverOnDevice::hasChanged))
    ++end;
  return runs.subspan(first, end - first);
}

std::string periodHeading(std::span<const RunEntry> runs, bool keptItsVersion) {
  const std::string drivers = driversOf(runs.front()) + (keptItsVersion ? ", with other files" : "");
  if (runs.size() == 1)
    return fmt::format("{}   {}   {} ({})\n", runs.front().started, drivers, runs.front().path,
                       name(runs.front().verdict));
  const auto count = [&](Verdict verdict) { return std::ranges::count(runs, verdict, &RunEntry::verdict); };
  return fmt::format("{} to {}   {}   {} runs: {} approved, {} blocked, {} without a verdict\n",
                     dayOf(runs.front()), dayOf(runs.back()), drivers, runs.size(), count(Verdict::approved),
                     count(Verdict::blocked), count(Verdict::none));
}

std::string faultLine(const Fault& fault, const std::string& when) {
  std::string cases;
  if (fault.cases.size() == 1) cases = firstLine(fault.cases.front(), 70) + "; ";
  if (fault.cases.size() > 1) cases = counted(fault.cases.size(), "case") + "; ";
  return fmt::format("    {:<12}  {}  ({}{})\n", inCapitals(name(fault.impact)), firstLine(fault.cause, 110),
                     cases, when);
}

std::string momentText(const History& history, const Moment& moment) {
  return fmt::format("{} on {}", firstLine(moment.driver, 80), dayOf(history.runs[moment.run]));
}

std::string courseOf(const History& history, const Fault& fault, bool cameLater) {
  if (fault.isFlaky) return "flaky";
  std::string end = fault.wentAway ? "gone with " + momentText(history, *fault.wentAway) : "still there";
  if (!cameLater) return end;
  return fmt::format("from {}, with no change of driver; {}", dayOf(history.runs[fault.appeared.run]), end);
}

std::string faultsOfPeriod(const History& history, size_t first, size_t end) {
  std::string brought;
  std::string ended;
  const auto isWithin = [&](const Moment& moment) { return moment.run >= first && moment.run < end; };
  size_t broughtCount = 0;
  size_t endedCount = 0;
  size_t untestedCount = 0;
  for (const Fault& fault : history.faults) {
    // A fault that came later under the same driver is not that release's.
    const bool cameLater = fault.before && fault.before->run >= first;
    if (isWithin(fault.appeared) && fault.wasBrought() && (!fault.isFlaky || !cameLater)) {
      ++broughtCount;
      brought += faultLine(fault, courseOf(history, fault, cameLater));
    }
    if (fault.isFlaky) continue;
    if (isWithin(fault.appeared) && fault.origin == Origin::not_tested) ++untestedCount;
    if (fault.wentAway && isWithin(*fault.wentAway) && ++endedCount <= kMostEndedFaults)
      ended += faultLine(fault, "seen since " + momentText(history, fault.appeared));
  }
  std::string text;
  if (untestedCount > 0)
    text += fmt::format("  had {} when its cases first ran, which --out and --json list\n",
                        counted(untestedCount, "fault"));
  if (broughtCount > 0) text += fmt::format("  brought {}:\n{}", counted(broughtCount, "fault"), brought);
  if (endedCount > 0)
    text += fmt::format("  ended {}{}:\n{}", counted(endedCount, "fault"),
                        endedCount > kMostEndedFaults ? ", among them" : "", ended);
  return text;
}

std::string flakyText(const History& history) {
  std::string text = history.flaky.empty() ? "" : "flaky cases, which both pass and fail under one driver\n";
  for (const FlakyCase& flaky :
       std::span(history.flaky).first(std::min(history.flaky.size(), kMostFlakyCases))) {
    text += fmt::format("  {}: failed in {} of {} with {}, last on {}\n", flaky.id, flaky.failedRuns,
                        counted(flaky.runs, "run"), firstLine(flaky.firstFailure.driver, 80),
                        dayOf(history.runs[flaky.lastFailure]));
  }
  if (history.flaky.size() > kMostFlakyCases)
    text += fmt::format("  and {} more\n", history.flaky.size() - kMostFlakyCases);
  return text;
}

// Each column is the median of its runs. Higher is slower.
std::string plotOf(const std::vector<double>& times) {
  constexpr std::array kBars{"\u2581", "\u2582", "\u2583", "\u2584", "\u2585", "\u2586", "\u2587", "\u2588"};
  const auto count = static_cast<ptrdiff_t>(std::min(times.size(), kPlotColumns));
  std::vector<double> columns;
  for (ptrdiff_t i = 0; i < count; ++i)
    columns.push_back(measured::median({times.begin() + i * std::ssize(times) / count,
                                        times.begin() + (i + 1) * std::ssize(times) / count}));
  const auto [lowest, highest] = std::ranges::minmax(columns);
  const double range = std::max(highest, lowest * kLeastPlotRange) - lowest;
  std::string plot;
  for (const double column : columns)
    plot += kBars.at(range > 0 ? std::lround((column - lowest) / range * (kBars.size() - 1)) : 0);
  return plot + std::string(kPlotColumns - count, ' ');
}

std::string speedText(const History& history) {
  std::set<std::string> devices;
  for (const SpeedSeries& series : history.speed) devices.insert(series.device);
  std::string text;
  size_t count = 0;
  for (const SpeedSeries& series : history.speed) {
    if (series.points.size() < 2 || ++count > kMostPlots) continue;
    text += fmt::format("  {}  {:>5.2f}  {}{}\n", plotOf(series.trustedTimes()), series.drift(), series.id,
                        devices.size() > 1 ? " on " + series.device : "");
  }
  if (count > kMostPlots) text += fmt::format("  and {} more, which slowed less\n", count - kMostPlots);
  return text.empty()
             ? ""
             : "speed: higher is slower, and the last runs take this many times as long as the first\n" +
                   text;
}

}  // namespace

std::string historyText(const History& history) {
  std::set<std::string> hosts;
  for (const RunEntry& run : history.runs) hosts.insert(run.host);
  std::string text =
      fmt::format("{} on {}\n", counted(history.runs.size(), "run"),
                  hosts.size() == 1 ? *hosts.begin()
                                    : counted(hosts.size(), "host") + ", which are taken as one machine");
  for (size_t first = 0; first < history.runs.size();) {
    const auto runs = periodFrom(history, first);
    text += periodHeading(runs, first > 0 && driversOf(history.runs[first - 1]) == driversOf(runs.front())) +
            faultsOfPeriod(history, first, first + runs.size());
    first += runs.size();
  }
  return text + flakyText(history) + speedText(history);
}

}  // namespace clgate::history
