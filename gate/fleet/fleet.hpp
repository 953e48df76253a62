// Many runs as one verdict. Of each run only a Machine is kept; its findings are counted into the fleet's.
#pragma once

#include <ctime>
#include <optional>
#include <set>

#include "gate/fleet/peers.hpp"

namespace clgate::fleet {

// Ordered as the reports list them. Every state but the first and the last leaves the fleet without a
// verdict.
enum class State { blocked, unreadable, unfinished, no_verdict, stale, missing, approved };

constexpr auto namesOf(State) {
  return std::array{"blocked", "unreadable", "unfinished", "no_verdict", "stale", "missing", "approved"};
}

// One run, or an expected host without one.
struct Machine {
  std::string host;
  std::string run;
  State state = State::missing;
  // Empty where it is approved.
  std::string reason;
  std::string started;
  bool finished = false;
  // Another run names the same host.
  bool sharesHost = false;
  // Indices into the fleet's lists.
  std::optional<size_t> selection;
  std::vector<size_t> groups;

  std::string label() const;
};

struct Tally {
  size_t machines = 0;
  size_t cards = 0;
};

// The cards of one model under one driver.
struct Group {
  std::string device;
  std::string platform;
  std::string driver;
  Tally all;
  Tally finished;
  std::map<State, size_t> machinesByState;
  size_t sharedFailures = 0;
};

enum class Scope { every_machine, some_machines, one_machine, one_card, only_machine };

constexpr auto namesOf(Scope) {
  return std::array{"every_machine", "some_machines", "one_machine", "one_card", "only_machine"};
}

inline constexpr size_t kMostPlaces = 32;

// How many of a group's machines and cards have a finding.
struct Spread {
  Tally affected;
  // Counts those that have the finding, and the others whose runs finished: an unfinished run may not have
  // come to the case.
  Tally outOf;
  // The first few.
  std::vector<Place> places;

  Scope scope() const;
};

// One cause, wherever it was found.
struct Cause {
  Verdict effect = Verdict::approved;
  std::string text;
  std::set<std::string> kinds;
  // The worst that a run gave it.
  std::optional<Impact> impact;
  // From the card on which it touched the most cases.
  size_t cases = 0;
  std::string firstCase;
  std::string detail;
  size_t machines = 0;
  // By group. A finding that is about a machine rather than a card has no group, and is compared with the
  // whole fleet.
  std::map<std::optional<size_t>, Spread> spreads;

  // False for what is excused, fixed or left out, of which every real driver has a hundred.
  bool isNews() const;
};

// A tier with its filters.
struct SelectionUse {
  std::string text;
  size_t machines = 0;
};

struct Fleet {
  Verdict verdict = Verdict::none;
  std::string reason;
  std::vector<std::string> nextSteps;
  std::vector<Machine> machines;
  std::vector<Group> groups;
  // What blocks comes first, by impact and then by how many machines have it.
  std::vector<Cause> causes;
  std::vector<OddCard> oddCards;
  std::vector<SelectionUse> selections;
  std::vector<std::string> notes;

  size_t count(State state) const { return std::ranges::count(machines, state, &Machine::state); }
  // The labels of the first `most` of them, then how many more there are.
  std::string namesIn(State state, size_t most) const;
};

struct Demands {
  std::vector<std::string> hosts;
  std::optional<double> mostSeconds;
  std::time_t now = 0;
};

class Merger {
 public:
  explicit Merger(Demands demands) : demands_(std::move(demands)) {}

  void add(const std::string& path, const Outline& run);
  void addUnreadable(const std::string& path, const std::string& why);
  Fleet conclude() &&;

 private:
  size_t groupOf(const DeviceRecord& device);
  void addFindings(const Outline& run, const std::vector<size_t>& groupOfCard);
  void checkHosts();

  Demands demands_;
  Fleet fleet_;
  size_t finishedRuns_ = 0;
  // For each group.
  std::vector<Peers> peers_;
  std::map<std::array<std::string, 3>, size_t> groupAt_;
  std::map<std::pair<Verdict, std::string>, size_t> causeAt_;
};

}  // namespace clgate::fleet
