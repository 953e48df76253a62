// Each row of the table in docs/rollout.md.
#include "core/records/lack.hpp"
#include "gate/supervise/tries.hpp"
#include "tests/unit/runs.hpp"

namespace clgate {
namespace {

CaseRecord known(CaseRecord record, bool intermittent = false) {
  record.known_issue = {"title", "section", intermittent};
  return record;
}

CaseRecord flaky(CaseRecord record) {
  record.tries = {record.outcome, pass, pass};
  return record;
}

struct VerdictRow {
  std::vector<CaseRecord> before;
  std::vector<CaseRecord> now;
  const char* expected;
};

TEST(VerdictTable, EachRow) {
  const CaseRecord passes = sampleCase(pass);
  const CaseRecord fails = sampleCase(fail);
  CaseRecord failsTwice = fails;
  failsTwice.signatures.emplace_back("width 16");
  CaseRecord failsEveryTry = fails;
  failsEveryTry.tries = {fail, fail, fail};
  CaseRecord outgrown = sampleCase(unsupported);
  outgrown.cause = "the lack of svm";
  CaseRecord showsLog = passes;
  showsLog.shows = {"a build log"};
  const std::vector<VerdictRow> rows{
      {{passes}, {passes}, "approved"},
      {{passes}, {fails}, "blocked regressed"},
      {{passes}, {sampleCase(crash)}, "blocked regressed"},
      {{passes}, {sampleCase(timeout)}, "blocked regressed"},
      {{passes}, {known(fails)}, "blocked regressed"},
      {{passes}, {sampleCase(unsupported)}, "blocked lost"},
      {{passes}, {outgrown}, "approved"},
      {{passes}, {}, "blocked lost"},
      {{showsLog}, {passes}, "blocked lost"},
      {{fails}, {fails}, "approved unchanged"},
      {{failsTwice}, {fails}, "approved unchanged"},
      {{fails}, {failsTwice}, "blocked changed"},
      {{fails}, {sampleCase(fail, "another code")}, "blocked changed"},
      {{fails}, {sampleCase(crash)}, "blocked changed"},
      {{fails}, {known(sampleCase(timeout))}, "blocked changed"},
      {{fails}, {passes}, "approved fixed"},
      {{}, {fails}, "blocked failed"},
      {{}, {known(fails)}, "approved known"},
      {{sampleCase(unsupported)}, {fails}, "blocked failed"},
      {{sampleCase(unsupported)}, {known(fails)}, "approved known"},
      {{passes}, {sampleCase(not_run)}, "none not_run"},
      {{fails}, {sampleCase(not_run)}, "none not_run"},
      {{passes}, {flaky(fails)}, "blocked intermittent"},
      {{fails}, {flaky(fails)}, "approved unchanged"},
      {{flaky(fails)}, {flaky(fails)}, "approved unchanged"},
      {{flaky(fails)}, {passes}, "approved"},
      {{flaky(fails)}, {failsEveryTry}, "blocked regressed"},
      {{flaky(fails)}, {fails}, "none intermittent"},
      {{flaky(fails)}, {flaky(sampleCase(crash))}, "blocked changed"},
      {{passes}, {flaky(known(fails, true))}, "approved known"},
      {{passes}, {known(fails, true)}, "blocked regressed"},
      {{}, {known(fails, true)}, "blocked failed"},
  };
  for (size_t i = 0; i < rows.size(); ++i) {
    EXPECT_EQ(ruled(runWith(rows[i].before), runWith(rows[i].now)), rows[i].expected) << "row " << i;
  }
}

TEST(VerdictTable, OnTheBaselinesOwnDriver) {
  const CaseRecord passes = sampleCase(pass);
  const CaseRecord fails = sampleCase(fail);
  CaseRecord crowdedOut = sampleCase(unsupported);
  crowdedOut.cause = kFreeHostMemory;
  const std::vector<VerdictRow> rows{
      {{passes}, {fails}, "blocked regressed"},
      {{sampleCase(unsupported)}, {fails}, "blocked failed"},
      {{}, {fails}, "approved failed"},
      {{}, {sampleCase(fail, "wrong values", "user/mine/source")}, "none failed"},
      {{passes}, {flaky(fails)}, "none intermittent"},
      {{flaky(fails)}, {flaky(sampleCase(crash))}, "approved unchanged"},
      {{passes}, {crowdedOut}, "approved not_run"},
      {{crowdedOut}, {fails}, "approved failed"},
  };
  for (size_t i = 0; i < rows.size(); ++i)
    EXPECT_EQ(ruledOnOwnDriver(rows[i].before, rows[i].now), rows[i].expected) << "row " << i;
  EXPECT_EQ(ruledOnOwnDriver({}, {fails}, {.strict = true}), "blocked failed");
  EXPECT_EQ(ruled(runWith({passes}), runWith({crowdedOut})), "none not_run");
}

TEST(VerdictTable, AnExcusedFailureHidesNoHang) {
  const CaseRecord fails = sampleCase(fail);
  const CaseRecord hungFirst = mergeTries({sampleCase(timeout), fails, fails});
  EXPECT_EQ(ruled(runWith({fails}), runWith({hungFirst})), "blocked intermittent");
  EXPECT_EQ(ruled(nullptr, runWith({known(hungFirst)})), "blocked intermittent");
  EXPECT_EQ(ruled(runWith({hungFirst}), runWith({hungFirst})), "approved unchanged");
  EXPECT_EQ(ruledOnOwnDriver({fails}, {hungFirst}), "approved unchanged");
}

TEST(VerdictTable, ARareFailureExcusesNoCrashOnEveryTry) {
  const CaseRecord always = mergeTries(std::vector(16, sampleCase(crash)));
  EXPECT_EQ(ruledOnOwnDriver({flaky(sampleCase(fail))}, {always}), "blocked regressed");
}

TEST(VerdictTable, ADriverIsTheSameOnlyByItsVersionAndItsFiles) {
  const RunRecord before = installed(runWith({}));
  EXPECT_EQ(ruled(before, installed(runWith({sampleCase(fail)}), "patched")), "blocked failed");
  RunRecord newer = installed(runWith({sampleCase(fail)}));
  newer.devices[0].driver_version = "1.1";
  EXPECT_EQ(ruled(before, newer), "blocked failed");
}

TEST(VerdictTable, ARunThatTestedNothingHasNoVerdict) {
  RunRecord run = runWith({sampleCase(unsupported)});
  EXPECT_EQ(ruled(nullptr, run), "approved");
  run.devices[0].cases[1].outcome = unsupported;
  EXPECT_EQ(judge(nullptr, run, {}).findings.at(0).cause, kNothingTested);
  EXPECT_EQ(ruled(run, run), "none not_run");
}

TEST(VerdictTable, ASetUpThatKeepsADeviceAwayBlocksUnlessItIsWaived) {
  RunRecord run = runWith({});
  run.doctor = {{.severity = Severity::warning, .link = Link::device, .title = "no platform lists a GPU"}};
  EXPECT_EQ(ruled(run, run), "approved");
  run.doctor[0].severity = Severity::broken;
  EXPECT_EQ(ruled(run, run), "blocked unhealthy");
  EXPECT_EQ(ruled(run, run, {.waivers = {{.cases = {"*"}}}}), "blocked unhealthy warning");
  EXPECT_EQ(ruled(run, run, {.waivers = {{.setUp = {"no platform*"}}}}), "approved waived");
}

TEST(VerdictTable, ASavedRunKeepsWhatItWasToldToExpect) {
  RunRecord run = runWith({});
  applyJudgement(run, judge(nullptr, run, {.expectations = {Expectation::parse("gpu:2")}}));
  EXPECT_EQ(ruled(runWith({}), run), "blocked unexpected");
}

TEST(VerdictTable, OnlyAnIssueThatVariesJoinsTwoSignatures) {
  const RunRecord before = runWith({known(sampleCase(fail, "one code"))});
  CaseRecord now = known(sampleCase(fail, "another code"));
  EXPECT_EQ(ruled(before, runWith({now})), "blocked changed");
  now.known_issue.varies = true;
  EXPECT_EQ(ruled(before, runWith({now})), "approved known");
}

TEST(VerdictTable, TheBaselineMayHaveBeenLuckyWithAnIssueThatVaries) {
  const CaseRecord passes = sampleCase(pass);
  CaseRecord crashes = known(sampleCase(crash));
  EXPECT_EQ(ruledOnOwnDriver({passes}, {crashes}), "blocked regressed");
  crashes.known_issue.varies = true;
  EXPECT_EQ(ruledOnOwnDriver({passes}, {crashes}), "approved known");
  EXPECT_EQ(ruledOnOwnDriver({passes}, {crashes}, {.strict = true}), "blocked regressed");
  EXPECT_EQ(ruled(runWith({passes}), runWith({crashes})), "blocked regressed");
  RunRecord elsewhere = installed(runWith({crashes}));
  elsewhere.host.processor = "Another processor";
  EXPECT_EQ(ruled(installed(runWith({passes})), elsewhere), "blocked regressed");
}

TEST(VerdictTable, AFaultThatVariesMayHaveHiddenAKnownOneInTheBaseline) {
  CaseRecord crashes = known(sampleCase(crash));
  crashes.known_issue.varies = true;
  EXPECT_EQ(ruledOnOwnDriver({crashes}, {known(sampleCase(fail))}), "approved known");
  EXPECT_EQ(ruledOnOwnDriver({crashes}, {sampleCase(fail)}), "blocked changed");
}

TEST(VerdictTable, OnlyFuzzingMayLeaveOutASeedOfItsTier) {
  const auto withSeed = [](const char* id) { return runWith({sampleCase(pass), sampleCase(pass, "", id)}); };
  RunRecord now = runWith({sampleCase(pass)});
  EXPECT_EQ(ruled(withSeed("random/commands/1/7"), now), "blocked lost");
  EXPECT_EQ(ruled(withSeed("random/commands/1/700"), now), "approved left_out");
  EXPECT_EQ(ruled(withSeed("random/commands/1/70000"), now), "approved left_out");
  now.selection.fuzzed = true;
  EXPECT_EQ(ruled(withSeed("random/commands/1/7"), now), "approved left_out");
}

TEST(VerdictTable, StrictExcusesNothing) {
  const Policy strict{.strict = true};
  EXPECT_EQ(ruled(nullptr, runWith({known(sampleCase(fail))}), strict), "blocked known");
  EXPECT_EQ(ruled(runWith({sampleCase(fail)}), runWith({sampleCase(fail)}), strict), "blocked unchanged");
}

TEST(VerdictTable, FailedBuildsFollowFromAFailedCompiler) {
  CaseRecord health = sampleCase(fail, "clBuildProgram: CL_BUILD_PROGRAM_FAILURE", "health/compiler/x");
  health.cause = "kernels do not build";
  const auto link = sampleCase(fail, "clCompileProgram: CL_OUT_OF_RESOURCES", "kernel/sum/link");
  EXPECT_EQ(ruled(nullptr, runWith({health, link})), "blocked unhealthy");
  EXPECT_EQ(ruled(nullptr, runWith({health, link, sampleCase(fail)})), "blocked failed unhealthy");
}

TEST(VerdictTable, HealthMustPass) {
  for (const Outcome outcome : {fail, crash, timeout, unsupported}) {
    const auto run = runWith({known(sampleCase(outcome, "sick", "health/compiler/x"))});
    EXPECT_EQ(ruled(run, run, {.waivers = {{.cases = {"*"}}}}), "blocked unhealthy warning");
  }
  RunRecord without = runWith({});
  without.devices[0].cases.erase(without.devices[0].cases.begin());
  EXPECT_EQ(ruled(nullptr, without), "none not_run");
}

TEST(VerdictTable, ACaseThatWasNotSelectedIsLeftOut) {
  const RunRecord before = runWith({sampleCase(pass)});
  std::vector<RunRecord> narrower(4, runWith({}));
  narrower[0].selection.tier = Tier::smoke;
  narrower[1].selection.filter = "image/*";
  narrower[2].clgate_version = "2.0";
  narrower[3].catalog = "other";
  for (const RunRecord& now : narrower) EXPECT_EQ(ruled(before, now), "approved left_out");
}

TEST(VerdictTable, AnUnfinishedRunIsNeverApproved) {
  RunRecord run = runWith({});
  run.finished = false;
  EXPECT_EQ(ruled(nullptr, run), "none not_run");
  run.devices[0].cases.push_back(sampleCase(fail));
  EXPECT_EQ(judge(nullptr, run, {}).verdict, Verdict::blocked);
  run.interrupted = true;
  EXPECT_EQ(judge(nullptr, run, {}).verdict, Verdict::none);
}

TEST(Waivers, ApplyThroughTheirLastDay) {
  Policy policy{.waivers = {{.cases = {"kernel/*"}, .reason = "unused", .expires = "2027-01-31"}},
                .today = "2027-01-31"};
  const auto failing = runWith({sampleCase(fail)});
  EXPECT_EQ(ruled(runWith({sampleCase(pass)}), failing, policy), "approved waived");
  EXPECT_EQ(ruled(nullptr, runWith({sampleCase(not_run)}), policy), "none not_run warning");
  EXPECT_THAT(judge(nullptr, runWith({}), policy).findings.at(0).cause,
              testing::HasSubstr("matches nothing"));
  policy.today = "2027-02-01";
  EXPECT_EQ(ruled(nullptr, failing, policy), "blocked failed warning");
  EXPECT_THAT(judge(nullptr, failing, policy).findings.at(1).cause,
              testing::HasSubstr("expired on 2027-01-31"));
}

TEST(Waivers, KeepToTheirDeviceAndDriver) {
  const auto failing = runWith({sampleCase(fail)});
  EXPECT_EQ(ruled(nullptr, failing, {.waivers = {{.cases = {"*"}, .device = "other"}}}),
            "blocked failed warning");
  EXPECT_EQ(ruled(nullptr, failing, {.waivers = {{.cases = {"*"}, .driver = "2.*"}}}),
            "blocked failed warning");
}

TEST(Tries, AFailureOnAnyTryIsTheOutcome) {
  const auto merged = [](const std::vector<Outcome>& outcomes) {
    std::vector<CaseRecord> tries(outcomes.size());
    std::ranges::transform(outcomes, tries.begin(),
                           [](Outcome outcome) { return sampleCase(outcome, name(outcome)); });
    return mergeTries(tries);
  };
  EXPECT_EQ(merged({timeout, pass, pass}).outcome, timeout);
  EXPECT_EQ(merged({timeout, pass, timeout}).outcome, timeout);
  EXPECT_EQ(merged({timeout, fail, pass}).outcome, fail);
  EXPECT_EQ(merged({crash, pass, pass}).outcome, crash);
  EXPECT_THAT(merged({fail, crash, fail}).signatures, testing::ElementsAre("fail", "crash"));
}

TEST(Tries, KeepTheLargestFailureAndNoteThatItVaried) {
  EXPECT_FALSE(mergeTries({sized(3), sized(3)}).unsteady);
  const CaseRecord merged = mergeTries({sized(3), sized(9), sized(5)});
  EXPECT_TRUE(merged.unsteady);
  EXPECT_EQ(merged.sizes.at(0).wrong, 9);
}

}  // namespace
}  // namespace clgate
