// Sets each card against the others of its model and driver. A card's own baseline cannot do this: it excuses
// whatever the card has always got wrong, and is as slow as the card has always been.
#pragma once

#include <unordered_map>

#include "gate/fleet/outline.hpp"

namespace clgate::fleet {

struct Place {
  size_t machine = 0;
  // Empty where the machine has one such card, or the finding is about no card.
  std::string card;
};

struct OddCard {
  size_t group = 0;
  Place place;
  // Each is a line in words.
  std::vector<std::string> results;
  std::vector<std::string> speed;
};

// The cards of one group.
class Peers {
 public:
  void add(const Place& place, const CardOutline& card, const std::string& kindOfMachine);
  std::vector<OddCard> oddCards(size_t group) const;
  // The cases that fail on every card that ran them, where that is more than one.
  size_t sharedFailures() const;

 private:
  // The cards on which a case had one result. Only the first few are kept.
  struct Agreement {
    Outcome outcome = Outcome::pass;
    // A checksum of a sweep's results, or of the way in which the case failed.
    uint64_t mark = 0;
    size_t count = 0;
    std::vector<uint32_t> cards;
  };

  struct CaseResults {
    std::vector<Agreement> agreements;
    // By a known issue, a card counts twice: a case that comes and goes on two cards says nothing of either.
    size_t unsteadyCards = 0;
  };

  struct Timing {
    uint32_t card = 0;
    // The lower quartile, the median and the upper quartile of its repeats.
    float quick = 0;
    float usual = 0;
    float slow = 0;
  };

  void addResult(const std::string& id, Outcome outcome, uint64_t mark);
  void findOddResults(std::map<uint32_t, OddCard>& odd) const;
  void findOddTimes(std::map<uint32_t, OddCard>& odd) const;

  std::vector<Place> places_;
  std::unordered_map<std::string, CaseResults> results_;
  // By case and kind of machine, as a host has its part in every time.
  std::map<std::pair<std::string, std::string>, std::vector<Timing>> timings_;
  // The cards and cases that were timed on a busy machine.
  std::set<std::pair<uint32_t, std::string>> busy_;
};

}  // namespace clgate::fleet
