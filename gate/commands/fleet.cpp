#include "gate/commands/fleet.hpp"

#include <fmt/format.h>

#include <iostream>

#include "core/system/text.hpp"
#include "gate/fleet/age.hpp"
#include "gate/fleet/inputs.hpp"
#include "gate/fleet/reports.hpp"
#include "gate/report/advice.hpp"
#include "gate/report/reports.hpp"
#include "gate/store/run_file.hpp"

namespace clgate {
namespace {

// With a list of hosts, last month's run must not stand in for a host that did not report.
constexpr double kExpectedHostsMaxAge = 24 * 3600;

// By verdict. The run's own steps may be stale.
constexpr std::array kStepsAfterStatus{"Nothing needs doing until the driver changes.",
                                       "Keep jobs off this machine. The run's report.html says what to do.",
                                       "For a verdict on the machine as it is now, run the gate again."};

// Why the run says nothing about the drivers that are installed now; empty where it does.
std::string installationDoubt(const fleet::Outline& run) {
  if (run.installation.empty()) return "the run does not record which drivers were installed";
  const auto changes = fleet::differences(run.installation, fleet::currentLike(run.installation));
  for (const std::string& change : changes) std::cout << "  " << fleet::oneLine(change) << "\n";
  if (!changes.empty()) {
    return fmt::format("the installed driver has changed since the run: {}{}",
                       firstLine(changes.front(), 120),
                       changes.size() > 1 ? ", and " + counted(changes.size() - 1, "more change") : "");
  }
  if (!run.cards.empty() && !fleet::holdsADriver(run.installation))
    return "the driver's library was not found, so a change to it would go unseen";
  return "";
}

}  // namespace

int fleetCommand(const FleetOptions& options) {
  std::vector<std::string> places = options.runs;
  if (!options.runList.empty())
    std::ranges::move(fleet::readList(options.runList), std::back_inserter(places));
  if (places.empty()) throw std::runtime_error("give a RUN, or --runs-from; see clgate fleet --help");
  fleet::Demands demands{.mostSeconds = options.maxAge, .now = std::time(nullptr)};
  if (!options.hostList.empty()) {
    demands.hosts = fleet::readHosts(options.hostList);
    demands.mostSeconds = options.maxAge.value_or(kExpectedHostsMaxAge);
  }

  const fleet::Fleet merged = fleet::mergeRuns(fleet::findRunFiles(places), demands);
  const std::string json = options.asJson || !options.out.empty() ? fleet::fleetJson(merged) : "";
  if (!options.out.empty()) writeMergedReports("fleet", json, options.out);
  if (options.asJson) {
    std::cout << json << std::flush;
  } else {
    std::cout << fleet::fleetText(merged);
    if (!options.out.empty())
      std::cout << "report: " << fleet::oneLine(fs::path(options.out) / "fleet.html") << "\n";
    std::cout << nextStepsText(merged.nextSteps);
  }
  (options.asJson ? std::cerr : std::cout) << verdictLine(merged.verdict, merged.reason) << std::endl;
  return static_cast<int>(merged.verdict);
}

int statusCommand(const std::string& place, std::optional<double> maxAge) {
  const fleet::Outline run = fleet::readOutline(runFileOf(place));
  std::cout << fmt::format("{}, started {}: {}\n", run.host, run.started, run.selection);
  std::string doubt = run.verdict == Verdict::none ? "" : installationDoubt(run);
  if (doubt.empty() && maxAge) doubt = fleet::staleness(run.started, *maxAge, std::time(nullptr));

  if (doubt.empty()) {
    std::cout << nextStepsText({kStepsAfterStatus.at(static_cast<size_t>(run.verdict))})
              << verdictLine(run.verdict, run.reason) << std::endl;
    return static_cast<int>(run.verdict);
  }
  std::cout << nextStepsText({kStepsAfterStatus.back()})
            << verdictLine(Verdict::none, doubt + "; " + run.selection) << std::endl;
  return static_cast<int>(Verdict::none);
}

}  // namespace clgate
