// Properties of the verdict, over seeded random runs.
#include "tests/unit/random_runs.hpp"

namespace clgate {
namespace {

constexpr unsigned kSeeds = 400;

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
