// Properties of the verdict, over seeded random runs.
#include <random>

#include "tests/unit/runs.hpp"

namespace clgate {
namespace {

constexpr unsigned kSeeds = 400;

class RandomRuns {
 public:
  explicit RandomRuns(unsigned seed) : engine_(seed) {}

  size_t below(size_t bound) { return engine_() % bound; }

  CaseRecord anyCase(const std::string& id, const std::vector<Outcome>& outcomes) {
    CaseRecord record = sampleCase(outcomes[below(outcomes.size())], below(2) == 0 ? "one" : "two", id);
    if (!isFailure(record.outcome)) return record;
    if (below(3) == 0) record.tries = {record.outcome, pass};
    if (below(3) == 0) record.known_issue = {"title", "section", below(2) == 0};
    return record;
  }

  RunRecord anyRun() {
    RunRecord run = runOn({});
    for (size_t count = 1 + below(3); run.devices.size() < count;) {
      std::vector<CaseRecord> cases;
      for (const char* id : {"kernel/a", "kernel/b", "sync/c"}) {
        if (below(8) != 0)
          cases.push_back(anyCase(id, {pass, pass, pass, pass, pass, unsupported, fail, crash, timeout}));
      }
      DeviceRecord& device =
          run.devices.emplace_back(sampleDevice(std::to_string(run.devices.size()), cases));
      device.name = below(2) == 0 ? "Card" : "Other card";
      device.uuid = device.key;
    }
    return run;
  }

  Policy anyPolicy() {
    Policy policy{.strict = below(4) == 0};
    if (below(3) == 0) policy.waivers.push_back({.cases = {"kernel/a"}});
    return policy;
  }

 private:
  std::mt19937 engine_;
};

TEST(VerdictProperty, ARunComparedWithItselfIsApproved) {
  for (unsigned seed = 0; seed < kSeeds; ++seed) {
    RunRecord run = RandomRuns(seed).anyRun();
    EXPECT_EQ(judge(&run, run, {}).verdict, Verdict::approved) << "seed " << seed;
    // Also where nothing tells identical cards apart.
    for (DeviceRecord& device : run.devices) device.uuid.clear();
    EXPECT_NE(judge(&run, run, {}).verdict, Verdict::blocked) << "seed " << seed;
  }
}

TEST(VerdictProperty, MakingAPassedCaseWorseNeverLiftsABlock) {
  size_t blocks = 0;
  for (unsigned seed = 0; seed < kSeeds; ++seed) {
    RandomRuns random(seed);
    const RunRecord before = random.anyRun();
    const RunRecord* baseline = random.below(4) == 0 ? nullptr : &before;
    const Policy policy = random.anyPolicy();
    RunRecord now = random.anyRun();
    if (judge(baseline, now, policy).verdict != Verdict::blocked) continue;
    ++blocks;
    for (DeviceRecord& device : now.devices) {
      for (CaseRecord& record : device.cases) {
        if (record.outcome != pass) continue;
        const CaseRecord passed =
            std::exchange(record, random.anyCase(record.id, {fail, crash, timeout, unsupported, not_run}));
        EXPECT_EQ(judge(baseline, now, policy).verdict, Verdict::blocked) << "seed " << seed;
        record = passed;
      }
    }
  }
  EXPECT_GT(blocks, kSeeds / 4);
}

TEST(VerdictProperty, TheOrderOfDevicesDoesNotMatter) {
  for (unsigned seed = 0; seed < kSeeds; ++seed) {
    RandomRuns random(seed);
    const RunRecord before = random.anyRun();
    RunRecord now = random.anyRun();
    const Verdict first = judge(&before, now, {}).verdict;
    std::ranges::reverse(now.devices);
    EXPECT_EQ(judge(&before, now, {}).verdict, first) << "seed " << seed;
  }
}

}  // namespace
}  // namespace clgate
