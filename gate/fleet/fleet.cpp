#include "gate/fleet/fleet.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/system/text.hpp"
#include "gate/fleet/age.hpp"
#include "gate/fleet/hosts.hpp"
#include "gate/fleet/reports.hpp"
#include "gate/verdict/card_identity.hpp"
#include "gate/verdict/causes.hpp"
#include "gate/verdict/finding_list.hpp"

namespace clgate::fleet {
namespace {

// A run that blocks counts as blocked, however old or unfinished it is.
Machine machineFrom(const std::string& path, const Outline& run, const Demands& demands) {
  Machine machine{.host = run.host, .run = oneLine(path), .started = run.started, .finished = run.finished};
  const std::string stale =
      demands.mostSeconds ? staleness(run.started, *demands.mostSeconds, demands.now) : "";
  if (run.verdict == Verdict::approved) {
    machine.state = stale.empty() ? State::approved : State::stale;
    machine.reason = stale;
    return machine;
  }
  machine.state = run.finished ? State::no_verdict : State::unfinished;
  if (run.verdict == Verdict::blocked) machine.state = State::blocked;
  machine.reason = stale.empty() ? run.reason : run.reason + "; " + stale;
  return machine;
}

std::string cardLabel(const Outline& run, const CardOutline& card) {
  DevicePointers devices;
  for (const CardOutline& each : run.cards) devices.push_back(&each.device);
  return placeAmong(devices, card.device);
}

auto causeRank(const Cause& cause) {
  return std::tuple(rankOf(cause.effect), !cause.isNews(), cause.impact.value_or(Impact::none),
                    SIZE_MAX - cause.machines);
}

}  // namespace

std::string Machine::label() const {
  if (host.empty()) return run;
  return sharesHost ? fmt::format("{} ({})", host, run) : host;
}

bool Cause::isNews() const {
  static const std::set<std::string> kRoutine{"known", "waived",   "unchanged",
                                              "fixed", "improved", "left_out"};
  return effect != Verdict::approved || !std::ranges::includes(kRoutine, kinds);
}

Scope Spread::scope() const {
  if (affected.cards == 1 && outOf.cards > 1) return Scope::one_card;
  if (outOf.machines == 1) return Scope::only_machine;
  if (affected.machines == outOf.machines) return Scope::every_machine;
  return affected.machines == 1 ? Scope::one_machine : Scope::some_machines;
}

std::string Fleet::namesIn(State state, size_t most) const {
  std::vector<std::string> names;
  for (const Machine& machine : machines) {
    if (machine.state == state && names.size() < most) names.push_back(machine.label());
  }
  return someOf(names, count(state));
}

size_t Merger::groupOf(const DeviceRecord& device) {
  const std::string model =
      device.board.empty() ? device.name : fmt::format("{} ({})", device.board, device.name);
  const auto [entry, isNew] =
      groupAt_.try_emplace({model, device.platform, device.driver_version}, groupAt_.size());
  if (isNew) fleet_.groups.push_back({model, device.platform, device.driver_version});
  peers_.resize(fleet_.groups.size());
  return entry->second;
}

void Merger::add(const std::string& path, const Outline& run) {
  Machine& machine = fleet_.machines.emplace_back(machineFrom(path, run, demands_));
  const size_t finished = run.finished ? 1 : 0;
  finishedRuns_ += finished;

  auto& selections = fleet_.selections;
  machine.selection = std::ranges::find(selections, run.selection, &SelectionUse::text) - selections.begin();
  if (*machine.selection == selections.size()) selections.push_back({run.selection});
  ++selections[*machine.selection].machines;

  std::vector<size_t> groupOfCard;
  for (const CardOutline& card : run.cards) {
    const size_t index = groupOfCard.emplace_back(groupOf(card.device));
    peers_[index].add({fleet_.machines.size() - 1, cardLabel(run, card)}, card, run.kindOfMachine);
    Group& group = fleet_.groups[index];
    ++group.all.cards;
    group.finished.cards += finished;
    if (std::ranges::count(machine.groups, index) > 0) continue;
    machine.groups.push_back(index);
    ++group.all.machines;
    group.finished.machines += finished;
    ++group.machinesByState[machine.state];
  }
  addFindings(run, groupOfCard);
}

void Merger::addFindings(const Outline& run, const std::vector<size_t>& groupOfCard) {
  // By cause and group, the cards that it touched. The index past the last card stands for the machine.
  std::map<size_t, std::map<std::optional<size_t>, std::set<size_t>>> touched;
  for (const FindingOutline& finding : run.findings) {
    const auto [entry, isNew] =
        causeAt_.try_emplace({finding.effect, causeKey(finding.cause)}, causeAt_.size());
    if (isNew) fleet_.causes.push_back({.effect = finding.effect, .text = finding.cause});
    Cause& cause = fleet_.causes[entry->second];
    cause.text = joinedCauses(cause.text, finding.cause);
    cause.kinds.insert(finding.kind);
    if (finding.impact) cause.impact = std::min(*finding.impact, cause.impact.value_or(Impact::none));
    if (isNew || finding.cases > cause.cases) {
      cause.cases = finding.cases;
      cause.firstCase = finding.firstCase;
      cause.detail = finding.detail;
    }
    for (const std::string& key : finding.devices) {
      const auto isIt = [&](const CardOutline& it) { return !key.empty() && it.device.key == key; };
      const size_t card = std::ranges::find_if(run.cards, isIt) - run.cards.begin();
      std::optional<size_t> group;
      if (card < run.cards.size()) group = groupOfCard[card];
      touched[entry->second][group].insert(card);
    }
  }

  for (const auto& [index, byGroup] : touched) {
    Cause& cause = fleet_.causes[index];
    ++cause.machines;
    for (const auto& [group, cards] : byGroup) {
      Spread& spread = cause.spreads[group];
      ++spread.affected.machines;
      if (group) spread.affected.cards += cards.size();
      if (!run.finished) ++spread.outOf.machines;
      if (!run.finished && group) spread.outOf.cards += cards.size();
      // Where all such cards of the machine have it, the machine's name says enough.
      const bool allCards = !group || std::ssize(cards) == std::ranges::count(groupOfCard, *group);
      for (const size_t card : cards) {
        if (spread.places.size() == kMostPlaces) break;
        spread.places.push_back(
            {fleet_.machines.size() - 1, allCards ? "" : cardLabel(run, run.cards[card])});
        if (allCards) break;
      }
    }
  }
}

void Merger::addUnreadable(const std::string& path, const std::string& why) {
  fleet_.machines.push_back({.run = oneLine(path), .state = State::unreadable, .reason = oneLine(why)});
}

void Merger::checkHosts() {
  std::map<std::string, size_t> runsOf;
  for (const Machine& machine : fleet_.machines) ++runsOf[machine.host];
  runsOf.erase("");
  ExpectedHosts expected(demands_.hosts);
  size_t repeated = 0;
  size_t unexpected = 0;
  for (const auto& [host, runs] : runsOf) {
    if (runs > 1) ++repeated;
    if (!expected.tickOff(host) && !demands_.hosts.empty()) ++unexpected;
  }
  for (Machine& machine : fleet_.machines) machine.sharesHost = runsOf[machine.host] > 1;
  for (const std::string& host : expected.missing())
    fleet_.machines.push_back({.host = oneLine(host), .reason = "no readable run names this host"});

  if (repeated > 0)
    fleet_.notes.push_back(counted(repeated, "host") + " with several runs: each run counts as a machine");
  if (unexpected > 0)
    fleet_.notes.push_back(counted(unexpected, "host") + " beyond the expected ones: their runs count too");
}

Fleet Merger::conclude() && {
  checkHosts();
  for (Cause& cause : fleet_.causes) {
    for (auto& [group, spread] : cause.spreads) {
      const Tally finished = group ? fleet_.groups[*group].finished : Tally{.machines = finishedRuns_};
      spread.outOf.machines += finished.machines;
      spread.outOf.cards += finished.cards;
    }
  }
  for (size_t group = 0; group < peers_.size(); ++group) {
    fleet_.groups[group].sharedFailures = peers_[group].sharedFailures();
    std::ranges::move(peers_[group].oddCards(group), std::back_inserter(fleet_.oddCards));
  }
  std::ranges::stable_sort(fleet_.causes, {}, causeRank);
  if (!fleet_.machines.empty() && fleet_.count(State::approved) == fleet_.machines.size())
    fleet_.verdict = Verdict::approved;
  if (fleet_.count(State::blocked) > 0) fleet_.verdict = Verdict::blocked;
  fleet_.reason = fleetReason(fleet_);
  fleet_.nextSteps = fleetSteps(fleet_);
  return std::move(fleet_);
}

}  // namespace clgate::fleet
