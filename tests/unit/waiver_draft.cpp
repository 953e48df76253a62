// What `clgate waive` prints lifts a run's blocks, and no others.
#include "gate/verdict/waiver_draft.hpp"

#include "gate/policy/policy_text.hpp"
#include "tests/unit/random_runs.hpp"

namespace clgate {
namespace {

// Through its text, as the user gets it.
Policy waiversFor(const RunRecord* baseline, RunRecord run, Policy policy = {}) {
  applyJudgement(run, judge(baseline, run, policy));
  for (auto& [finding, waiver] : draftWaivers(run).waivers) {
    waiver.reason = "not used here";
    policy.waivers.push_back(waiver);
  }
  Policy read = readPolicy(TomlTable::parse("leak_bytes = 512\n" + policyText(policy), "draft"));
  read.strict = policy.strict;
  return read;
}

Verdict verdictOf(const RunRecord& baseline, const RunRecord& now, const Policy& policy) {
  return judge(&baseline, now, policy).verdict;
}

TEST(WaiverDraft, ApprovesItsOwnRunUnlessItSaysWhatRemains) {
  size_t lifted = 0;
  for (unsigned seed = 0; seed < 400; ++seed) {
    RandomRuns random(seed);
    const RunRecord before = random.anyRun();
    const RunRecord* baseline = random.below(4) == 0 ? nullptr : &before;
    const Policy policy = random.anyPolicy();
    RunRecord now = random.anyRun();
    applyJudgement(now, judge(baseline, now, policy));
    const bool isLifted =
        judge(baseline, now, waiversFor(baseline, now, policy)).verdict == Verdict::approved;
    EXPECT_EQ(isLifted, draftWaivers(now).remaining.empty()) << "seed " << seed;
    lifted += isLifted && now.judgement.verdict != Verdict::approved ? 1 : 0;
  }
  EXPECT_GT(lifted, 100);
}

TEST(WaiverDraft, CoversNoOtherFaultOfItsCase) {
  CaseRecord twice = sized(8);
  twice.signatures.emplace_back("guard: wrong values");
  CaseRecord hungOnce = sized(8);
  hungOnce.tries = {timeout, fail};
  const ErrorSize small{.absolute = 1e-6, .relative = 1e-6, .ulp = 9};
  const auto unbuilt = [](const std::string& error) {
    CaseRecord record = sampleCase(fail, "clBuildProgram: CL_BUILD_PROGRAM_FAILURE");
    record.cause = "kernels do not build: " + error;
    return record;
  };
  const std::vector<std::pair<CaseRecord, CaseRecord>> waivedAndOther{
      {unbuilt("error: no read_imagef"), unbuilt("error: no float4")},
      {sized(8, ErrorSize{.absolute = 5e-324, .ulp = 1}), sized(8, small)},
      {sized(8), sized(4096)},
      {sized(8), twice},
      {sized(8), hungOnce},
      {sized(8), sampleCase(unsupported)},
      {sized(8), crashedIn({"clFinish"})},
      {sized(8, small), sized(8, ErrorSize{.absolute = 1e-3, .relative = 1e-3, .ulp = 9000})},
      {crashedIn({"clEnqueueCopyImage"}), crashedIn({"clEnqueueFillImage"})},
      {sampleCase(unsupported), sized(8)},
      {sampleCase(fail, "a[*]: wrong values"), sampleCase(fail, "a*: wrong values")}};
  const RunRecord before = runWith({sampleCase(pass)});
  for (size_t i = 0; i < waivedAndOther.size(); ++i) {
    const auto& [waived, other] = waivedAndOther[i];
    const Policy policy = waiversFor(&before, runWith({waived}));
    EXPECT_EQ(verdictOf(before, runWith({waived}), policy), Verdict::approved) << "row " << i;
    EXPECT_EQ(verdictOf(before, runWith({other}), policy), Verdict::blocked) << "row " << i;
  }
}

TEST(WaiverDraft, TheWorstCaseOfAFindingMakesNoRoomForTheOthers) {
  CaseRecord worst = sized(4096);
  worst.id = "kernel/sum/link";
  const RunRecord before = runWith({sampleCase(pass), sampleCase(pass, "", worst.id)});
  const Policy policy = waiversFor(&before, runWith({sized(8), worst}));
  EXPECT_THAT(policy.waivers, testing::SizeIs(1));
  EXPECT_EQ(verdictOf(before, runWith({sized(9), worst}), policy), Verdict::approved);
  EXPECT_EQ(verdictOf(before, runWith({sized(4096), worst}), policy), Verdict::blocked);
}

TEST(WaiverDraft, KeepsToItsCaseCardAndDriver) {
  const CaseRecord other = sampleCase(pass, "", "kernel/sum/link");
  const auto machine = [&](const CaseRecord& first, const CaseRecord& second) {
    RunRecord run = runOn({sampleDevice("a", {first, other}), sampleDevice("b", {second, other})});
    for (DeviceRecord& device : run.devices) device.uuid = device.key;
    return run;
  };
  const RunRecord before = machine(sampleCase(pass), sampleCase(pass));
  const RunRecord now = machine(sized(8), sampleCase(pass));
  const Policy policy = waiversFor(&before, now);
  std::vector others{machine(sized(8), sized(8)), now, now};
  others[1].devices[0].driver_version = "1.01";
  others[2].devices[0].cases.back() = sampleCase(fail, "wrong values", other.id);
  EXPECT_EQ(verdictOf(before, now, policy), Verdict::approved);
  for (const RunRecord& run : others) EXPECT_EQ(verdictOf(before, run, policy), Verdict::blocked);
}

TEST(WaiverDraft, BoundsASlowdownAndALimit) {
  const auto machine = [](double milliseconds, uint64_t groupSize) {
    RunRecord run = runWith({timedAt(milliseconds)});
    run.devices[0].capabilities.limits["work_group_size"] = groupSize;
    return run;
  };
  const RunRecord before = machine(1, 1024);
  const Policy policy = waiversFor(&before, machine(4, 512));
  EXPECT_EQ(verdictOf(before, machine(4.5, 512), policy), Verdict::approved);
  EXPECT_EQ(verdictOf(before, machine(40, 512), policy), Verdict::blocked);
  EXPECT_EQ(verdictOf(before, machine(4, 256), policy), Verdict::blocked);
}

TEST(WaiverDraft, LeavesWhatNoWaiverLifts) {
  for (const CaseRecord& record : {sampleCase(fail, "sick", "health/compiler/x"), sampleCase(not_run)}) {
    RunRecord run = runWith({record});
    applyJudgement(run, judge(nullptr, run, {}));
    EXPECT_THAT(draftWaivers(run).waivers, testing::IsEmpty());
    EXPECT_THAT(draftWaivers(run).remaining, testing::SizeIs(1));
  }
}

}  // namespace
}  // namespace clgate
