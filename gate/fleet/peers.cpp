#include "gate/fleet/peers.hpp"

#include <fmt/format.h>

#include <cmath>

#include "core/records/lack.hpp"
#include "core/records/measurements.hpp"
#include "core/records/user_cases.hpp"
#include "core/system/text.hpp"
#include "gate/verdict/causes.hpp"
#include "gate/verdict/timing_noise.hpp"

namespace clgate::fleet {
namespace {

// What more cards than this share is no single card's doing.
constexpr size_t kMostOddCards = 32;
constexpr double kLeastOddSlowdown = 1.3;
// Of the median distance between a card's time and the usual one.
constexpr double kLeastOddDistances = 5;

const char* resultWords(Outcome outcome, bool ofSeveral) {
  constexpr std::array kOfOne{"passes", "fails", "crashes", "hangs", "does not support"};
  constexpr std::array kOfSeveral{"pass", "fail", "crash", "hang", "do not support it"};
  return (ofSeveral ? kOfSeveral : kOfOne).at(static_cast<size_t>(outcome));
}

// Fewer than half, or one of two.
bool areFew(size_t cards, size_t all) { return cards == 1 || (2 * cards < all && cards <= kMostOddCards); }

// What tells two results with one outcome apart.
uint64_t markOf(const CaseRecord& record) {
  if (record.outcome == Outcome::fail)
    return checksum(record.known_issue.empty() ? leadingSignature(record, nullptr)
                                               : record.known_issue.title);
  return record.accuracy ? checksum(record.accuracy->digests) : 0;
}

std::string differenceWords(Outcome its, Outcome theirs) {
  if (its == theirs)
    return its == Outcome::fail ? "fails in another way than the others"
                                : "computes other bits than the others";
  return fmt::format("{} where the others {}", resultWords(its, false), resultWords(theirs, true));
}

template <class Item>
double medianOf(const std::vector<Item>& items, auto value) {
  std::vector<double> values;
  values.reserve(items.size());
  for (const Item& item : items) values.push_back(std::invoke(value, item));
  return measured::median(values);
}

}  // namespace

void Peers::add(const Place& place, const CardOutline& card, const std::string& kindOfMachine) {
  const auto number = static_cast<uint32_t>(places_.size());
  places_.push_back(place);
  for (const std::string& id : card.passed) addResult(id, Outcome::pass, 0);
  for (const CaseRecord& record : card.device.cases) {
    if (record.outcome == Outcome::not_run || isLackOfHost(record.cause)) continue;
    addResult(record.id, record.outcome, markOf(record));
    if (record.known_issue.intermittent || record.known_issue.varies) results_[record.id].unsteadyCards += 2;
    if (isIntermittent(record) || record.unsteady) ++results_[record.id].unsteadyCards;
    const auto times = timesOf(record);
    if (times.empty() || (isUserCase(record.id) && !isLongRun(record))) continue;
    const auto at = [&](double share) { return static_cast<float>(measured::quantile(times, share)); };
    timings_[{record.id, kindOfMachine}].push_back({number, at(0.25), at(0.5), at(0.75)});
    if (wasBusy(record)) busy_.emplace(number, record.id);
  }
}

void Peers::addResult(const std::string& id, Outcome outcome, uint64_t mark) {
  auto& agreements = results_[id].agreements;
  auto same = std::ranges::find_if(
      agreements, [&](const Agreement& it) { return it.outcome == outcome && it.mark == mark; });
  if (same == agreements.end()) same = agreements.insert(same, {outcome, mark});
  // The cards of a result that many share are never named.
  if (++same->count <= kMostOddCards) same->cards.push_back(places_.size() - 1);
}

void Peers::findOddResults(std::map<uint32_t, OddCard>& odd) const {
  // By card and by what it does, the cases.
  std::map<std::tuple<uint32_t, Outcome, Outcome>, std::set<std::string>> differences;
  for (const auto& [id, results] : results_) {
    const auto& agreements = results.agreements;
    if (agreements.size() < 2 || results.unsteadyCards > 1) continue;
    const auto weight = [](const Agreement& it) { return std::pair(it.count, it.outcome == Outcome::pass); };
    const Agreement& usual = *std::ranges::max_element(agreements, {}, weight);
    for (const Agreement& other : agreements) {
      const bool isHealthier = other.outcome == Outcome::pass && usual.outcome != Outcome::pass;
      if (weight(other) == weight(usual) || isHealthier || !areFew(other.count, usual.count + other.count))
        continue;
      for (const uint32_t card : other.cards) differences[{card, other.outcome, usual.outcome}].insert(id);
    }
  }
  for (const auto& [difference, ids] : differences) {
    const auto [card, its, theirs] = difference;
    odd[card].results.push_back(differenceWords(its, theirs) + ": " +
                                someOf({oneLine(*ids.begin())}, ids.size()));
  }
}

void Peers::findOddTimes(std::map<uint32_t, OddCard>& odd) const {
  for (const auto& [subject, timings] : timings_) {
    const double usual = medianOf(timings, &Timing::usual);
    const double slow = medianOf(timings, &Timing::slow);
    const double distance = medianOf(timings, [&](const Timing& it) { return std::abs(it.usual - usual); });
    std::vector<Timing> slower;
    for (const Timing& timing : timings) {
      if (timing.usual >= std::max(kLeastOddSlowdown * usual, usual + kLeastOddDistances * distance) &&
          timing.quick > slow)
        slower.push_back(timing);
    }
    if (usual <= 0 || !areFew(slower.size(), timings.size())) continue;
    for (const Timing& timing : slower) {
      odd[timing.card].speed.push_back(fmt::format(
          "takes {:.1f} times as long as the others in {}{}", timing.usual / usual, oneLine(subject.first),
          busy_.contains({timing.card, subject.first}) ? ", but its machine was busy" : ""));
    }
  }
}

std::vector<OddCard> Peers::oddCards(size_t group) const {
  std::map<uint32_t, OddCard> byCard;
  findOddResults(byCard);
  findOddTimes(byCard);
  std::vector<OddCard> odd;
  odd.reserve(byCard.size());
  for (const auto& [card, found] : byCard) odd.push_back({group, places_[card], found.results, found.speed});
  return odd;
}

size_t Peers::sharedFailures() const {
  return std::ranges::count_if(results_, [](const auto& entry) {
    const auto& agreements = entry.second.agreements;
    return (agreements.size() > 1 || agreements.front().count > 1) &&
           std::ranges::all_of(agreements, isFailure, &Agreement::outcome);
  });
}

}  // namespace clgate::fleet
