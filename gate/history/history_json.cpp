#include <nlohmann/json.hpp>

#include "core/records/json.hpp"
#include "gate/history/history.hpp"

namespace clgate::history {
namespace {

constexpr int kHistoryFormat = 1;

Json listOf(const auto& items, const auto& toJson) {
  Json list = Json::array();
  for (const auto& item : items) list.push_back(toJson(item));
  return list;
}

Json runJson(const RunEntry& run) {
  const auto driverJson = [](const DriverOnDevice& it) {
    return Json{{"device", it.device},
                {"platform", it.platform},
                {"driver_version", it.version},
                {"changed", it.hasChanged}};
  };
  return {{"run", run.path},
          {"started", run.started},
          {"host", run.host},
          {"verdict", name(run.verdict)},
          {"selection", run.selection},
          {"drivers", listOf(run.drivers, driverJson)}};
}

Json speedJson(const SpeedSeries& series) {
  const auto pointJson = [](const TimePoint& it) {
    return Json{{"run", it.run}, {"seconds", it.seconds}, {"busy", it.wasBusy}};
  };
  return {{"case", series.id},
          {"device", series.device},
          {"unit", series.unit},
          {"drift", series.drift()},
          {"points", listOf(series.points, pointJson)}};
}

}  // namespace

std::string historyJson(const History& history) {
  const auto momentJson = [&](const std::optional<Moment>& it) {
    return it ? Json{{"run", it->run}, {"started", history.runs[it->run].started}, {"driver", it->driver}}
              : Json();
  };
  const auto faultJson = [&](const Fault& fault) {
    return Json{{"impact", name(fault.impact)},
                {"cause", fault.cause},
                {"detail", fault.detail},
                {"origin", name(fault.origin)},
                {"flaky", fault.isFlaky},
                {"last_without", momentJson(fault.before)},
                {"first_seen", momentJson(fault.appeared)},
                {"went_away", momentJson(fault.wentAway)},
                {"devices", fault.devices},
                {"cases", fault.cases}};
  };
  const auto flakyJson = [&](const FlakyCase& it) {
    return Json{{"case", it.id},
                {"device", it.device},
                {"first_seen", momentJson(it.firstFailure)},
                {"last_failed_run", it.lastFailure},
                {"failed_runs", it.failedRuns},
                {"runs", it.runs}};
  };
  return dump({{"format", kHistoryFormat},
               {"runs", listOf(history.runs, runJson)},
               {"findings", listOf(history.faults, faultJson)},
               {"flaky", listOf(history.flaky, flakyJson)},
               {"speed", listOf(history.speed, speedJson)},
               {"unreadable", history.unreadable}}) +
         "\n";
}

}  // namespace clgate::history
