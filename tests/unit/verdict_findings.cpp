// The impact of findings, their order, and which failures are one finding.
#include "gate/verdict/causes.hpp"
#include "tests/unit/runs.hpp"

namespace clgate {
namespace {

using testing::ElementsAre;
using testing::Pair;
using testing::SizeIs;

CaseRecord invalidCall(Outcome outcome, const std::string& answer = "") {
  CaseRecord record =
      sampleCase(outcome, outcome == fail ? "clFoo: " + answer : "crash: SIGSEGV", "api/clFoo/null");
  record.rule = "clFoo:CL_INVALID_VALUE";
  return record;
}

// The findings where all of these cases passed before.
std::vector<Finding> regressions(const std::vector<CaseRecord>& cases) {
  std::vector<CaseRecord> before(cases.size());
  std::ranges::transform(cases, before.begin(),
                         [](const CaseRecord& it) { return sampleCase(pass, "", it.id); });
  const RunRecord baseline = runWith(before);
  return judge(&baseline, runWith(cases), {}).findings;
}

std::vector<std::string> causesOf(const std::vector<Finding>& findings) {
  std::vector<std::string> causes(findings.size());
  std::ranges::transform(findings, causes.begin(), &Finding::cause);
  return causes;
}

TEST(FindingOrder, IsByImpactWhateverTheWidth) {
  std::vector before{invalidCall(pass),
                     sampleCase(unsupported, "", "math/sin/half"),
                     timedAt(1),
                     sampleCase(pass, "", "svm/a"),
                     sampleCase(pass, "", "svm/b"),
                     sampleCase(pass, "", "math/cos/float"),
                     failing("old/a", "old: wrong values")};
  RunRecord now =
      runWith({invalidCall(crash), failing("math/sin/half", "sin on half: wrong values"), timedAt(9),
               failing("svm/a", "clSVMFoo: CL_INVALID_VALUE"), failing("svm/b", "clSVMFoo: CL_INVALID_VALUE"),
               failing("math/cos/float", "cos on float: wrong values"), before.back()});
  now.devices[0].capabilities.offers["extensions"].clear();
  const RunRecord baseline = runWith(before);
  const Judgement judgement = judge(&baseline, now, {});
  std::vector<std::string> impacts;
  for (const Finding& finding : judgement.findings) impacts.push_back(name(finding.impact));
  EXPECT_THAT(impacts,
              ElementsAre("wrong_result", "broken", "lost", "slower", "new_feature", "invalid_use", "none"));
  EXPECT_EQ(judgement.findings.back().potential_impact, Impact::wrong_result);
  EXPECT_THAT(judgement.reason, testing::StartsWith("wrong result: cos on float: wrong values, and 5 more"));
}

TEST(FindingOrder, AValidCallThatAnErrorCaseNeedsIsNoInvalidUse) {
  EXPECT_EQ(regressions({invalidCall(fail, "CL_OUT_OF_RESOURCES")}).at(0).impact, Impact::broken);
  CaseRecord crashed = invalidCall(crash);
  for (const auto& [call, impact] :
       {std::pair("clCreateBuffer", Impact::broken), std::pair("clFinish", Impact::invalid_use)}) {
    crashed.last_call = call;
    EXPECT_EQ(regressions({crashed}).at(0).impact, impact);
  }
}

TEST(FindingGroups, TypesWidthsAndBuildPathsAreOneCause) {
  const auto findings = regressions({failing("math/sin/float/link", "sin on float16: wrong values"),
                                     failing("math/sin/float/source", "sin on float2: wrong values"),
                                     failing("math/sin/double/source", "sin on double: wrong values"),
                                     failing("math/sin/half/source", "sin on half3: wrong values")});
  EXPECT_THAT(causesOf(findings), ElementsAre("sin on float16|float2|double|...: wrong values"));
  EXPECT_THAT(findings[0].cases, SizeIs(4));
  EXPECT_EQ(findings[0].cases[0], "math/sin/float/source");
  EXPECT_EQ(causeKey(findings[0].cause), causeKey("sin on uchar: wrong values"));
}

TEST(FindingGroups, OtherCausesStayApart) {
  const auto crashed = [](const char* id) {
    CaseRecord record = failing(id, "the driver crashed in clFinish");
    record.outcome = crash;
    record.last_call = "clFinish";
    return record;
  };
  const std::vector<std::vector<CaseRecord>> pairs{
      {failing("math/sin/float", "sin on float: wrong values"),
       failing("math/cos/float", "cos on float: wrong values")},
      {failing("math/sin/float", "sin on float: wrong values"),
       failing("math/sin/half", "NaN operand: sin on half: wrong values")},
      {failing("sync/mirror/a", "mirror: wrong values"),
       failing("sync/mirror/b", "clFinish: CL_OUT_OF_RESOURCES")},
      {failing("user/int/source", "user/int: out: wrong values"),
       failing("user/long/source", "user/long: out: wrong values")},
      {failing("user/a/source", "your kernels do not build"),
       failing("user/b/source", "your kernels do not build")},
      {crashed("image/a"), crashed("atomic/b")}};
  for (const auto& pair : pairs) EXPECT_THAT(regressions(pair), SizeIs(2)) << pair[1].id;
}

TEST(FindingGroups, ACaseIsNamedForWhatIsNewAndWorstInIt) {
  CaseRecord before = failing("image/fill", "CL_IMAGE_ROW_PITCH: wrong value");
  CaseRecord now = before;
  now.signatures.insert(now.signatures.end(), {"CL_MEM_SIZE: wrong value", "the fill: wrong colour"});
  const RunRecord baseline = runWith({before});
  const auto findings = judge(&baseline, runWith({now}), {}).findings;
  EXPECT_THAT(causesOf(findings), ElementsAre("the fill: wrong colour"));
  EXPECT_EQ(findings[0].impact, Impact::wrong_result);
}

TEST(FindingGroups, DevicesShareACauseOnlyThroughTheirDriver) {
  const CaseRecord wrong = failing("kernel/sum/source", "sum: wrong values");
  RunRecord run = runOn({sampleDevice("a", {wrong}), sampleDevice("b", {wrong}), sampleDevice("c", {wrong}),
                         sampleDevice("d")});
  run.devices[2].platform = "Other CL";
  const auto findings = judge(nullptr, run, {}).findings;
  ASSERT_THAT(findings, SizeIs(2));
  EXPECT_THAT(findings[0].casesByDevice(),
              ElementsAre(Pair("a", ElementsAre(wrong.id)), Pair("b", ElementsAre(wrong.id))));
  EXPECT_EQ(findings[1].device, "c");
}

TEST(FindingGroups, ALostFeatureIsOneWithItsCasesAndTwoAreTwo) {
  const RunRecord baseline = runWith({sampleCase(pass)});
  RunRecord now = runWith({sampleCase(unsupported)});
  now.devices[0].cases.back().cause = "fp16";
  now.devices[0].capabilities.offers["extensions"].clear();
  now.devices[0].capabilities.offers["features"].clear();
  const auto findings = judge(&baseline, now, {}).findings;
  EXPECT_THAT(causesOf(findings), ElementsAre("no longer offered: cl_khr_fp16", "no longer offered: fp64"));
  EXPECT_THAT(findings[0].cases, SizeIs(1));
}

TEST(Improvements, NeverBlockAndTheirReverseDoes) {
  const CaseRecord accepted = invalidCall(fail, "CL_SUCCESS instead of CL_INVALID_VALUE");
  const CaseRecord wrongCode = invalidCall(fail, "CL_INVALID_EVENT instead of CL_INVALID_VALUE");
  const std::vector<std::pair<CaseRecord, CaseRecord>> better{
      {invalidCall(crash), wrongCode},
      {invalidCall(fail, "did not return"), wrongCode},
      {invalidCall(crash), accepted},
      {accepted, wrongCode},
      {sampleCase(crash, "crash: SIGSEGV"), sampleCase(fail, "clBuildProgram: CL_BUILD_PROGRAM_FAILURE")},
      {sampleCase(timeout, "timeout"), sampleCase(fail, "clFinish: CL_OUT_OF_RESOURCES")}};
  for (const auto& [before, now] : better) {
    EXPECT_EQ(ruled(runWith({before}), runWith({now})), "approved improved") << now.signatures[0];
    EXPECT_EQ(ruled(runWith({now}), runWith({before})), "blocked changed") << now.signatures[0];
    EXPECT_EQ(ruled(runWith({before}), runWith({now}), {.strict = true}), "blocked improved");
  }
  EXPECT_EQ(ruled(runWith({wrongCode}), runWith({invalidCall(pass)})), "approved fixed");
}

TEST(Improvements, ACrashMayHaveHiddenAFaultThatOtherCasesShowed) {
  const CaseRecord elsewhere = failing("event/type", "CL_EVENT_COMMAND_TYPE: wrong value");
  const CaseRecord now = sampleCase(fail, elsewhere.cause);
  EXPECT_EQ(ruled(runWith({crashedIn({}), elsewhere}), runWith({now, elsewhere})),
            "approved unchanged improved");
  EXPECT_EQ(ruled(runWith({crashedIn({})}), runWith({now})), "blocked changed");
}

TEST(Improvements, DoNotIncludeWhatOnlyLooksMilder) {
  CaseRecord rareCrash = sampleCase(crash, "crash: SIGSEGV");
  rareCrash.tries = {crash, pass};
  CaseRecord lateCrash = crashedIn({"clReleaseContext"});
  lateCrash.last_call = "clReleaseContext";
  const CaseRecord accepted = invalidCall(fail, "CL_SUCCESS instead of CL_INVALID_VALUE");
  const std::vector<std::pair<CaseRecord, CaseRecord>> notBetter{
      {sampleCase(crash, "crash: SIGSEGV"), sized(3)},
      {rareCrash, sampleCase(fail, "clFinish: CL_OUT_OF_RESOURCES")},
      {lateCrash, sampleCase(fail, "clBuildProgram: CL_BUILD_PROGRAM_FAILURE")},
      {sampleCase(timeout, "timeout"), sampleCase(fail, "user/app ends with SIGSEGV")},
      {sampleCase(crash, "crash: SIGSEGV"), sampleCase(fail, "get_enqueued_num_sub_groups is wrong")},
      {accepted, sampleCase(fail, "clFoo returned NULL with CL_SUCCESS", accepted.id)},
      {accepted, invalidCall(fail, "failed, yet changed the buffer")},
      {accepted, invalidCall(fail, "CL_OUT_OF_RESOURCES")}};
  for (const auto& [before, now] : notBetter)
    EXPECT_EQ(ruled(runWith({before}), runWith({now})), "blocked changed") << now.signatures[0];
}

}  // namespace
}  // namespace clgate
