#include "gate/random/seeds.hpp"
#include "tests/unit/runs.hpp"

namespace clgate {
namespace {

std::vector<std::string> idsIn(Batch batch) {
  std::vector<std::string> ids;
  for (const PlannedCase& planned : batch) ids.push_back(planned.id.substr(random::kKernelArea.size()));
  return ids;
}

std::vector<std::string> seedsFor(const std::string& filter, const RunRecord* baseline = nullptr) {
  std::vector<PlannedCase> plan;
  addFurtherSeeds(plan, filter, baseline);
  return idsIn(plan);
}

TEST(RandomIds, EachSeedHasOneSpelling) {
  EXPECT_EQ(random::parseRandomId("random/kernel/1/45/link")->seed, 45U);
  EXPECT_TRUE(random::parseRandomId("random/kernel/1/program/40/il")->isProgram);
  for (const char* rest : {"45/source", "045/link", "program/45/link", "400/il", "/source", "-1/source",
                           "45/link/", "99999999999999999999999/source"})
    EXPECT_FALSE(random::parseRandomId(std::string(random::kKernelArea) + rest)) << rest;
  EXPECT_TRUE(random::parseRandomId("random/commands/1/45")->isGraph);
  for (const char* id : {"random/kernel/2/45/link", "random/commands/1/045", "random/commands/1/45/il",
                         "random/commands/1/program/40", "random/commands/1/"})
    EXPECT_FALSE(random::parseRandomId(id)) << id;
}

TEST(FurtherSeeds, AreThoseThatTheFilterSpellsOut) {
  using testing::ElementsAre;
  EXPECT_THAT(seedsFor("random/kernel/1/9000001/*"), ElementsAre("9000001/source"));
  EXPECT_THAT(seedsFor("@(random/kernel/1/@(9000002|9000001)/source)"),
              ElementsAre("9000001/source", "9000002/source"));
  EXPECT_THAT(seedsFor("random/kernel/1/program/9000000/source"), ElementsAre("program/9000000/source"));
  EXPECT_THAT(seedsFor("random/kernel/1/*"), ElementsAre());
  EXPECT_THAT(seedsFor("!(random/kernel/1/399/source)"), ElementsAre())
      << "a seed that is left out gains no path";
}

TEST(FurtherSeeds, MayBeGraphs) {
  std::vector<PlannedCase> plan;
  addFurtherSeeds(plan, "random/commands/1/9000001", nullptr);
  EXPECT_THAT(plan, testing::ElementsAre(testing::Field(&PlannedCase::id, "random/commands/1/9000001")));
}

TEST(FurtherSeeds, AreTheBaselinesToo) {
  const RunRecord baseline{
      .devices = {{.cases = {{"random/kernel/1/9000001/source"}, {"random/kernel/1/901/source"}}}}};
  EXPECT_THAT(seedsFor("*", &baseline), testing::ElementsAre("9000001/source"));
  EXPECT_THAT(seedsFor("math/*", &baseline), testing::ElementsAre());
}

TEST(SeedQueues, TakeTheBaselinesSeedsFirstAndNoneTwice) {
  using testing::ElementsAre;
  const DeviceRecord before{.cases = {{"random/kernel/1/9000001/source"}, {"random/kernel/1/18/source"}}};
  SeedQueue queue({Seconds(1), 17, "random/kernel/*"}, &before);
  EXPECT_THAT(idsIn(*queue.next()), ElementsAre("18/source"));
  EXPECT_THAT(idsIn(*queue.next()), ElementsAre("9000001/source"));
  EXPECT_THAT(idsIn(*queue.next()), ElementsAre("program/0/source", "17/source", "19/source"));
  EXPECT_EQ(queue.next()->size(), random::kSeedsPerProgram + 1);
}

TEST(SeedQueues, TakeKernelsAndGraphsByTurns) {
  SeedQueue queue({Seconds(1), 9000018, "*"}, nullptr);
  for (const char* first : {"random/kernel/1/program/9000000/source", "random/commands/1/9000018",
                            "random/kernel/1/program/9000020/source", "random/commands/1/9000020"})
    EXPECT_EQ(queue.next()->front().id, first);
}

TEST(SeedQueues, SkipWhatTheFilterLeavesOut) {
  EXPECT_EQ(idsIn(*SeedQueue({Seconds(1), 0, "*/binary"}, nullptr).next()).front(), "program/120/binary");
  EXPECT_FALSE(matchesRandomCases({Seconds(1), 0, "math/*"}));
}

}  // namespace
}  // namespace clgate
