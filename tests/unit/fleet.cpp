#include "gate/fleet/fleet.hpp"

#include <gmock/gmock.h>

#include <random>

#include "gate/fleet/age.hpp"
#include "gate/fleet/hosts.hpp"
#include "gate/fleet/reports.hpp"
#include "tests/unit/runs.hpp"

namespace clgate::fleet {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* kNoon = "2026-01-01T12:00:00Z";

// A letter a card: x has the fault.
Outline machineWith(const std::string& cards, const std::string& driver = "1.0") {
  Outline run{.verdict = Verdict::approved, .finished = true, .started = kNoon, .selection = "gate tier"};
  for (const char card : cards) {
    const std::string key = std::to_string(run.cards.size());
    run.cards.push_back({{.key = key, .name = "Card", .driver_version = driver, .pci_address = "pci" + key}});
    if (card != 'x') continue;
    run.verdict = Verdict::blocked;
    run.findings.push_back({"regressed", Verdict::blocked, {key}, "wrong values"});
  }
  return run;
}

Fleet merged(std::vector<Outline> runs, const Demands& demands = {}) {
  Merger merger(demands);
  for (size_t i = 0; i < runs.size(); ++i) {
    runs[i].host = "n" + std::to_string(i);
    merger.add("runs/" + runs[i].host, runs[i]);
  }
  return std::move(merger).conclude();
}

TEST(FleetScope, TellsTheDriverFromTheCard) {
  const std::vector<std::pair<std::vector<std::string>, std::string>> table{
      {{"x", "x", "x"}, "every machine with this driver: n0, n1, n2\n"},
      {{"x.", "xx"}, "every machine with this driver (3 of 4 cards): n0 [pci0], n1\n"},
      {{"..", ".x"}, "this one card of 4: n1 [pci1]\n"},
      {{".x"}, "this one card of 2: n0 [pci1]\n"},
      {{"..", "xx"}, "this one machine of 2 (2 of 4 cards): n1\n"},
      {{"x", ".", "x"}, "2 of 3 machines with this driver: n0, n2\n"},
      {{"x"}, "the only machine with this driver: n0\n"}};
  for (const auto& [machines, expected] : table) {
    std::vector<Outline> runs;
    for (const std::string& cards : machines) runs.push_back(machineWith(cards));
    runs.push_back(machineWith("....", "0.9"));
    EXPECT_THAT(fleetText(merged(runs)), HasSubstr("Card (driver 1.0): " + expected));
  }
}

TEST(FleetScope, AnUnfinishedRunClearsNoDriver) {
  std::vector runs{machineWith("x"), machineWith("x"), machineWith(".")};
  runs[1].finished = runs[2].finished = false;
  runs[2].verdict = Verdict::none;
  const Spread spread = merged(runs).causes.at(0).spreads.at(0);
  EXPECT_EQ(spread.scope(), Scope::every_machine);
  EXPECT_EQ(spread.outOf.machines, 2U);
}

TEST(FleetScope, AMachinesOwnFindingIsSetAgainstTheWholeFleet) {
  std::vector runs{machineWith("."), machineWith(".", "2.0"), machineWith("")};
  runs[2].verdict = Verdict::blocked;
  runs[2].findings = {{"no_device", Verdict::blocked, {""}, "no device"}};
  EXPECT_THAT(merged(runs).reason, HasSubstr("(n2): no device, on this one machine of 3"));
}

// Each card has one case, and no run has a finding: its own baseline excuses whatever it does.
Fleet withCases(const std::vector<CaseRecord>& cases) {
  std::vector<Outline> runs;
  for (const CaseRecord& record : cases) runs.emplace_back(machineWith(".")).cards[0].device.cases = {record};
  return merged(runs);
}

std::string oddCardsIn(const std::vector<CaseRecord>& cases) {
  const Fleet fleet = withCases(cases);
  std::string text;
  for (const OddCard& odd : fleet.oddCards)
    text += placeText(fleet, odd.place) + " " + (odd.results.empty() ? odd.speed : odd.results).at(0);
  return text;
}

TEST(FleetPeers, NameTheCardWhoseResultsDiffer) {
  const CaseRecord good = sampleCase(pass);
  const CaseRecord bad = sampleCase(fail);
  EXPECT_EQ(oddCardsIn({good, bad, good}), "n1 fails where the others pass: kernel/sum/source");
  EXPECT_EQ(oddCardsIn({bad, good}), "n0 fails where the others pass: kernel/sum/source");
  EXPECT_EQ(oddCardsIn({good, bad, good, bad}), "");
  EXPECT_EQ(oddCardsIn({bad, bad, bad}), "");
  EXPECT_THAT(fleetText(withCases({bad, bad, bad})), HasSubstr("all fail the same 1 case"));

  EXPECT_EQ(oddCardsIn({bad, good, bad}), "");
  EXPECT_THAT(withCases({good, bad, good, bad, good}).oddCards, testing::SizeIs(2));
  EXPECT_THAT(oddCardsIn({bad, sampleCase(fail, "a refusal"), bad}), HasSubstr("n1 fails in another way"));

  CaseRecord byChance = bad;
  byChance.known_issue.intermittent = true;
  EXPECT_EQ(oddCardsIn({good, byChance, good}), "");

  std::vector swept(3, good);
  for (CaseRecord& record : swept) record.accuracy = {.digests = &record == &swept[2] ? "b" : "a"};
  EXPECT_EQ(oddCardsIn(swept), "n2 computes other bits than the others: kernel/sum/source");
}

TEST(FleetPeers, NameTheCardThatIsSlowerBeyondTheOthersSpread) {
  const auto times = [](const std::vector<double>& all) {
    std::vector<CaseRecord> cases(all.size());
    std::ranges::transform(all, cases.begin(), timedAt);
    return oddCardsIn(cases);
  };
  EXPECT_EQ(times({1, 1.02, 1.6, 0.98}), "n2 takes 1.6 times as long as the others in speed/launch_latency");
  EXPECT_EQ(times({1, 1.2, 1.02}), "");
  EXPECT_EQ(times({0.6, 1, 1.4, 0.8, 1.2}), "");
  EXPECT_EQ(times({1, 1, 3, 3}), "");
}

TEST(FleetVerdict, IsTheWorstOfAnyMixture) {
  std::mt19937 random(8);
  for (int round = 0; round < 300; ++round) {
    Demands demands{.mostSeconds = 3600, .now = *parseUtc(kNoon) + 60};
    std::vector<Outline> runs(1 + random() % 4, machineWith(".."));
    bool blocked = false;
    bool withheld = random() % 8 == 0;
    demands.hosts = {"n0", withheld ? "absent" : "N0"};
    for (Outline& run : runs) {
      if (random() % 8 == 0) run = machineWith(".x");
      if (random() % 8 == 0) run.verdict = Verdict::none;
      if (random() % 8 == 0) run.started = "2026-01-01T10:00:00Z";
      blocked = blocked || run.verdict == Verdict::blocked;
      withheld = withheld || run.verdict == Verdict::none || run.started != kNoon;
    }
    const Verdict unlessBlocked = withheld ? Verdict::none : Verdict::approved;
    EXPECT_EQ(merged(runs, demands).verdict, blocked ? Verdict::blocked : unlessBlocked) << round;
  }
  EXPECT_EQ(merged({}).verdict, Verdict::none);
}

TEST(FleetHosts, ADomainMayBeLeftOutWhereThatIsUnambiguous) {
  ExpectedHosts expected({"a", "B.site", "c.east", "c.west", "d.east", "e1"});
  for (const char* host : {"A.site", "b", "c", "d.west", "e"}) expected.tickOff(host);
  EXPECT_THAT(expected.missing(), ElementsAre("c.east", "c.west", "d.east", "e1"));
}

TEST(FleetAge, OnlyAKnownAndRecentStartIsFresh) {
  const std::time_t noon = *parseUtc(kNoon);
  EXPECT_EQ(staleness(kNoon, 3600, noon + 3599), "");
  EXPECT_EQ(staleness(kNoon, 3600, noon - 60), "");
  EXPECT_EQ(staleness(kNoon, 3600, noon + 10800), "the run is 3.0 h old, and the limit is 60 min");
  EXPECT_THAT(staleness(kNoon, 3600, noon - 86400), HasSubstr("in the future"));
  EXPECT_THAT(staleness("yesterday", 3600, noon), HasSubstr("does not say"));
}

}  // namespace
}  // namespace clgate::fleet
