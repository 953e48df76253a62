#include <nlohmann/json.hpp>

#include "core/records/json.hpp"
#include "gate/fleet/reports.hpp"

namespace clgate::fleet {
namespace {

constexpr int kFleetFormat = 1;

Json indexJson(std::optional<size_t> index) { return index ? Json(*index) : Json(); }

Json groupJson(const Group& group) {
  Json states = Json::object();
  for (const auto& [state, count] : group.machinesByState) states[name(state)] = count;
  return {{"device", group.device},
          {"platform", group.platform},
          {"driver_version", group.driver},
          {"machines", group.all.machines},
          {"cards", group.all.cards},
          {"states", states},
          {"shared_failures", group.sharedFailures}};
}

Json causeJson(const Fleet& fleet, const Cause& cause) {
  Json spreads = Json::array();
  for (const auto& [group, spread] : cause.spreads) {
    std::vector<std::string> places;
    for (const Place& place : spread.places) places.push_back(placeText(fleet, place));
    spreads.push_back({{"group", indexJson(group)},
                       {"scope", name(spread.scope())},
                       {"text", spreadText(spread, group.has_value())},
                       {"machines", spread.affected.machines},
                       {"of_machines", spread.outOf.machines},
                       {"cards", spread.affected.cards},
                       {"of_cards", spread.outOf.cards},
                       {"places", places}});
  }
  return {{"effect", name(cause.effect)},  {"impact", cause.impact ? Json(name(*cause.impact)) : Json()},
          {"kinds", cause.kinds},          {"cause", cause.text},
          {"detail", cause.detail},        {"cases", cause.cases},
          {"first_case", cause.firstCase}, {"machines", cause.machines},
          {"spread", std::move(spreads)}};
}

Json machineJson(const Machine& machine) {
  return {{"host", machine.host},
          {"run", machine.run},
          {"state", name(machine.state)},
          {"reason", machine.reason},
          {"started", machine.started},
          {"finished", machine.finished},
          {"selection", indexJson(machine.selection)},
          {"groups", machine.groups}};
}

}  // namespace

// An item a line, each turned to text at once: as one document, the machines would take ten times the memory.
std::string fleetJson(const Fleet& fleet) {
  Json states = Json::object();
  for (const char* state : namesOf(State{})) states[state] = fleet.count(fromName<State>(state));
  std::string text = dump({{"format", kFleetFormat},
                           {"verdict", name(fleet.verdict)},
                           {"reason", fleet.reason},
                           {"next_steps", fleet.nextSteps},
                           {"states", states},
                           {"notes", fleet.notes}});
  text.pop_back();
  const auto addList = [&](const std::string& key, const auto& items, const auto& toJson) {
    text += ",\n\"" + key + "\":[";
    for (const auto& item : items) text += (&item == items.data() ? "\n " : ",\n ") + dump(toJson(item));
    text += "]";
  };
  addList("selections", fleet.selections, [](const SelectionUse& use) {
    return Json{{"text", use.text}, {"machines", use.machines}};
  });
  addList("groups", fleet.groups, groupJson);
  addList("findings", fleet.causes, [&](const Cause& cause) { return causeJson(fleet, cause); });
  addList("odd_cards", fleet.oddCards, [&](const OddCard& odd) {
    return Json{{"place", placeText(fleet, odd.place)},
                {"machine", odd.place.machine},
                {"group", odd.group},
                {"results", odd.results},
                {"speed", odd.speed}};
  });
  addList("machines", fleet.machines, machineJson);
  text += "}\n";
  return text;
}

}  // namespace clgate::fleet
