#include <fmt/format.h>
#include <fmt/ranges.h>

#include <span>

#include "core/system/text.hpp"
#include "gate/fleet/reports.hpp"

namespace clgate::fleet {
namespace {

constexpr size_t kMostShownCauses = 12;
constexpr size_t kMostShownHarmless = 4;
constexpr size_t kMostShownPlaces = 6;
constexpr size_t kMostShownBlocked = 20;
constexpr size_t kMostInReason = 3;
constexpr std::array kWithholding{State::unreadable, State::unfinished, State::no_verdict, State::stale,
                                  State::missing};

std::string labelled(const std::string& label, const std::string& text) {
  return fmt::format("  {:<12} {}\n", inCapitals(label), text);
}

std::string groupName(const Group& group) {
  return fmt::format("{} (driver {})", firstLine(group.device, 80), firstLine(group.driver, 40));
}

std::string groupLine(const Group& group) {
  std::vector<std::string> states;
  for (const auto& [state, count] : group.machinesByState)
    states.push_back(fmt::format("{} {}", count, spaced(name(state))));
  return fmt::format("{}   {} {}\n  {} in {}: {}{}\n", firstLine(group.device, 80),
                     firstLine(group.platform, 40), firstLine(group.driver, 40),
                     counted(group.all.cards, "card"), counted(group.all.machines, "machine"),
                     fmt::join(states, ", "),
                     group.sharedFailures == 0
                         ? ""
                         : fmt::format("; all fail the same {}", counted(group.sharedFailures, "case")));
}

std::string placesText(const Fleet& fleet, const Spread& spread) {
  std::vector<std::string> names;
  for (const Place& place : spread.places) {
    if (names.size() < kMostShownPlaces) names.push_back(placeText(fleet, place));
  }
  return fmt::format("{}{}", fmt::join(names, ", "), names.size() < spread.places.size() ? ", ..." : "");
}

std::string causeLines(const Fleet& fleet, const Cause& cause) {
  std::string title = firstLine(cause.text, 160);
  if (cause.cases == 1) title += fmt::format("  ({})", cause.firstCase);
  if (cause.cases > 1) title += fmt::format("  ({} cases, such as {})", cause.cases, cause.firstCase);
  const bool isOfCases = cause.cases > 0 && cause.impact.value_or(Impact::none) != Impact::none &&
                         !cause.kinds.contains("unhealthy") && !cause.kinds.contains("faulty_card");
  std::string text = labelled(
      isOfCases ? name(cause.impact.value_or(Impact::none)) : fmt::format("{}", fmt::join(cause.kinds, "/")),
      title);
  for (const auto& [group, spread] : cause.spreads) {
    text += labelled("", fmt::format("{}{}: {}", group ? groupName(fleet.groups[*group]) + ": " : "",
                                     spreadText(spread, group.has_value()), placesText(fleet, spread)));
  }
  return text;
}

std::string causesText(const Fleet& fleet) {
  std::string text;
  size_t mattering = 0;
  size_t harmless = 0;
  size_t shownHarmless = 0;
  for (const Cause& cause : fleet.causes) {
    if (cause.effect != Verdict::approved) {
      if (++mattering <= kMostShownCauses) text += causeLines(fleet, cause);
    } else if (++harmless <= kMostShownHarmless && cause.isNews()) {
      ++shownHarmless;
    }
  }
  if (mattering > kMostShownCauses)
    text += fmt::format("  and {}\n", counted(mattering - kMostShownCauses, "more finding"));
  if (mattering > 0) text.insert(0, "findings\n");
  if (harmless > 0) text += counted(harmless, "finding") + " with no effect on the verdict\n";
  for (size_t i = 0; i < shownHarmless; ++i) text += causeLines(fleet, fleet.causes[mattering + i]);
  return text;
}

std::string oddCardsText(const Fleet& fleet) {
  std::string text;
  for (const OddCard& odd :
       std::span(fleet.oddCards).first(std::min(fleet.oddCards.size(), kMostShownCauses))) {
    text += fmt::format("  {}: {}\n", placeText(fleet, odd.place), groupName(fleet.groups[odd.group]));
    for (const auto& [label, lines] : {std::pair("results", &odd.results), std::pair("speed", &odd.speed)}) {
      for (size_t i = 0; i < std::min(lines->size(), kMostInReason); ++i)
        text += "  " + labelled(label, lines->at(i));
    }
  }
  if (fleet.oddCards.size() > kMostShownCauses)
    text += fmt::format("  and {}\n", counted(fleet.oddCards.size() - kMostShownCauses, "more card"));
  return text.empty() ? "" : "cards that differ from the others of their model and driver\n" + text;
}

// Those of blocked machines have their step already.
std::string oddCardNames(const Fleet& fleet) {
  std::vector<std::string> names;
  size_t count = 0;
  for (const OddCard& odd : fleet.oddCards) {
    if (fleet.machines[odd.place.machine].state != State::blocked && ++count <= kMostInReason)
      names.push_back(placeText(fleet, odd.place));
  }
  return someOf(names, count);
}

std::string stepAfterBlock(const Fleet& fleet) {
  std::set<Scope> scopes;
  for (const Cause& cause : fleet.causes) {
    if (cause.effect != Verdict::blocked) continue;
    for (const auto& [group, spread] : cause.spreads) scopes.insert(spread.scope());
  }
  const std::string blocked = fleet.namesIn(State::blocked, kMostInReason);
  if (scopes.contains(Scope::every_machine))
    return "Hold the driver back: every machine that has it shows the same fault.";
  if (scopes.contains(Scope::some_machines))
    return "Hold the driver back, and look at what these share: " + blocked;
  if (scopes.empty() || scopes.contains(Scope::only_machine))
    return "Hold the driver back. A run on a second machine will tell whether the driver is at fault, or " +
           blocked;
  return fmt::format(
      "Suspect the card or the machine, as others with this driver pass. Take out of service: {}", blocked);
}

// Every machine that withholds the verdict is named, however many there are.
std::string machinesText(const Fleet& fleet) {
  std::string text;
  if (fleet.count(State::blocked) > 0)
    text += labelled("blocked", fleet.namesIn(State::blocked, kMostShownBlocked));
  for (const State state : kWithholding) {
    for (const Machine& machine : fleet.machines) {
      if (machine.state != state) continue;
      // The reason for an unreadable run holds its path.
      text += labelled(name(state),
                       state == State::unreadable ? machine.reason : machine.label() + ": " + machine.reason);
    }
  }
  for (const std::string& note : fleet.notes) text += labelled("note", note);
  return text.empty() ? "" : "machines\n" + text;
}

std::string selectionsText(const Fleet& fleet) {
  std::string text;
  for (size_t index = 0; index < fleet.selections.size(); ++index) {
    const SelectionUse& use = fleet.selections[index];
    std::vector<std::string> names;
    for (const Machine& machine : fleet.machines) {
      if (machine.selection == index && names.size() < kMostShownPlaces) names.push_back(machine.label());
    }
    text += fmt::format("  {}: {}\n", use.text, someOf(names, use.machines));
  }
  return text.empty() ? "" : "runs\n" + text;
}

std::string blockReason(const Fleet& fleet) {
  const auto text =
      fmt::format("{} of {} blocked ({}): ", fleet.count(State::blocked),
                  counted(fleet.machines.size(), "machine"), fleet.namesIn(State::blocked, kMostInReason));
  const size_t causes = std::ranges::count(fleet.causes, Verdict::blocked, &Cause::effect);
  if (causes == 0) return text + std::ranges::find(fleet.machines, State::blocked, &Machine::state)->reason;
  const Cause& widest = fleet.causes.front();
  const auto& [group, spread] = *std::ranges::max_element(
      widest.spreads, {}, [](const auto& entry) { return entry.second.affected.machines; });
  return fmt::format(
      "{}{}, on {}{}", text, firstLine(widest.text, 160),
      widest.spreads.size() > 1 ? counted(widest.machines, "machine") : spreadText(spread, group.has_value()),
      causes > 1 ? ", and " + counted(causes - 1, "more reason") : "");
}

}  // namespace

std::string placeText(const Fleet& fleet, const Place& place) {
  const std::string label = fleet.machines[place.machine].label();
  return place.card.empty() ? label : fmt::format("{} [{}]", label, place.card);
}

std::string spreadText(const Spread& spread, bool ofAGroup) {
  const Tally& hit = spread.affected;
  const Tally& all = spread.outOf;
  const std::string alike = ofAGroup ? " with this driver" : "";
  const std::string cards =
      all.cards > all.machines ? fmt::format("{} of {} cards", hit.cards, all.cards) : "";
  const std::string cardsInBrackets = cards.empty() ? "" : " (" + cards + ")";
  switch (spread.scope()) {
    case Scope::one_card:
      return fmt::format("this one card of {}", all.cards);
    case Scope::one_machine:
      return fmt::format("this one machine of {}{}", all.machines, cardsInBrackets);
    case Scope::only_machine:
      return "the only machine" + alike + cardsInBrackets;
    case Scope::every_machine:
      return "every machine" + alike + cardsInBrackets;
    case Scope::some_machines:
      break;
  }
  return fmt::format("{} of {} machines{}{}", hit.machines, all.machines, alike, cardsInBrackets);
}

std::string fleetReason(const Fleet& fleet) {
  std::vector<std::string> parts;
  if (fleet.verdict == Verdict::blocked) parts.push_back(blockReason(fleet));
  for (const State state : kWithholding) {
    if (fleet.count(state) == 0) continue;
    parts.push_back(fmt::format("{} {} ({})", fleet.count(state),
                                state == State::no_verdict ? "without a verdict" : name(state),
                                fleet.namesIn(state, kMostInReason)));
  }
  if (fleet.verdict != Verdict::blocked) {
    parts.push_back(fmt::format("{} of {} approved", fleet.count(State::approved),
                                counted(fleet.machines.size(), "machine")));
  }
  for (const SelectionUse& use : fleet.selections) {
    parts.push_back(fleet.selections.size() == 1
                        ? use.text
                        : fmt::format("{} on {}", use.text, counted(use.machines, "machine")));
  }
  return fmt::format("{}", fmt::join(parts, "; "));
}

std::vector<std::string> fleetSteps(const Fleet& fleet) {
  std::vector<std::string> steps;
  if (fleet.verdict == Verdict::blocked) steps.push_back(stepAfterBlock(fleet));
  if (fleet.verdict == Verdict::none)
    steps.emplace_back("Do not roll out yet. Run the gate again on each machine that has no verdict.");
  if (fleet.verdict == Verdict::approved) steps.emplace_back("Roll the driver out.");
  if (const auto names = oddCardNames(fleet); !names.empty())
    steps.push_back("Check the cards that differ from the others: " + names);
  return steps;
}

std::string fleetText(const Fleet& fleet) {
  std::string text;
  for (const Group& group : fleet.groups) text += groupLine(group);
  return text + causesText(fleet) + oddCardsText(fleet) + machinesText(fleet) + selectionsText(fleet);
}

}  // namespace clgate::fleet
