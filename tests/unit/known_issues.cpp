#include "gate/policy/known_issues.hpp"

#include "tests/unit/runs.hpp"

namespace clgate {
namespace {

KnownIssues issuesWith(const std::string& keys, const std::string& cases = "*") {
  return readKnownIssues(TomlTable::parse(R"([[issue]]
      title = "Sums are wrong"
      spec = "Operators"
      drivers = [{ platform = "Vendor*", from = "3.1", to = "6.0" }]
      outcomes = ["fail", "crash"]
      signatures = ["wrong *", "crash: SIGSEGV"]
      cases = ')" + cases + "'\n" + keys,
                                          "issues.toml"));
}

KnownIssueMatch matchOf(const CaseRecord& record, const std::string& keys = "",
                        const std::string& version = "5.0") {
  DeviceRecord device = sampleDevice();
  device.driver_version = version;
  return matchKnownIssue(issuesWith(keys), device, record);
}

bool excuses(const CaseRecord& record, const std::string& keys = "", const std::string& version = "5.0") {
  return !matchOf(record, keys, version).mark.empty();
}

TEST(KnownIssues, EndAtTheNewestVersionSeen) {
  for (const char* version : {"3.1+debian", "3.10", "Name 5.0", "6", "6.0.0"}) {
    EXPECT_TRUE(excuses(sampleCase(fail), "", version)) << version;
  }
  for (const char* version : {"3.0", "6.0.1", "6.1", "31.0", "", "unknown"}) {
    EXPECT_FALSE(excuses(sampleCase(fail), "", version)) << version;
  }
}

TEST(KnownIssues, MatchOnlyTheSameFailure) {
  CaseRecord more = sampleCase(fail);
  more.signatures.emplace_back("another check");
  EXPECT_FALSE(excuses(more));
  EXPECT_FALSE(excuses(sampleCase(timeout)));
  EXPECT_FALSE(excuses(sampleCase(fail, "wrong values", "health/queue/alone")));
  EXPECT_THROW(issuesWith("", "health/queue/*"), std::runtime_error);
}

TEST(KnownIssues, ReachOnlyAsFarAsTheySay) {
  EXPECT_TRUE(excuses(sized(1024), "most_wrong = 0.25"));
  EXPECT_FALSE(excuses(sized(1025), "most_wrong = 0.25"));
  const CaseRecord off = sized(1, ErrorSize{.absolute = 2, .relative = 3, .ulp = 4});
  EXPECT_TRUE(excuses(off, "most_absolute = 2\nmost_relative = 3\nmost_ulp = 4"));
  for (const char* bound : {"most_absolute = 1.9", "most_relative = 2.9", "most_ulp = 3.9"})
    EXPECT_THAT(matchOf(off, bound).remark, testing::HasSubstr("the error is larger")) << bound;
  EXPECT_THROW(issuesWith("most_wrong = 25"), std::runtime_error);
}

TEST(KnownIssues, ExcuseACrashOnlyInTheCallThatTheyName) {
  EXPECT_TRUE(excuses(crashedIn({"clEnqueueCopyBufferRect"}), "calls = ['clEnqueue*Rect']"));
  EXPECT_FALSE(excuses(crashedIn({"clEnqueueReadBuffer"}), "calls = ['clEnqueue*Rect']"));
  EXPECT_FALSE(excuses(crashedIn({}), "calls = ['clEnqueue*Rect']"));
}

TEST(KnownIssues, ThatNameEveryGraphCostNoWorkers) {
  DeviceRecord device = sampleDevice();
  device.driver_version = "5.0";
  const auto replacesWorker = [&](const char* cases) {
    return crashesByChance(issuesWith("varies = true", cases), device, "random/commands/1/19");
  };
  EXPECT_TRUE(replacesWorker("random/commands/1/*9"));
  EXPECT_FALSE(replacesWorker("random/commands/1/*"));
}

TEST(KnownIssues, ThatAreWrittenWithoutBoundsSaySo) {
  EXPECT_THAT(matchOf(sized(4096)).remark, testing::HasSubstr("has no \"most_wrong\""));
  EXPECT_THAT(matchOf(crashedIn({"clFinish"})).remark, testing::HasSubstr("has no \"calls\""));
}

TEST(KnownIssues, ThatAreShippedHaveTheirBoundsAndCalls) {
  for (const KnownIssue& issue : shippedKnownIssues()) {
    for (const std::string& signature : issue.bounds.signatures) {
      const bool isEnding = signature.starts_with("crash") || signature.starts_with("timeout");
      EXPECT_TRUE(!isEnding || signature.find(" in ") != std::string::npos || !issue.bounds.calls.empty())
          << issue.mark.title;
      EXPECT_TRUE(!signature.ends_with("wrong values") || issue.bounds.mostWrong) << issue.mark.title;
    }
  }
}

}  // namespace
}  // namespace clgate
