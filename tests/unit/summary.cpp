#include "gate/report/reports.hpp"
#include "tests/unit/runs.hpp"

namespace clgate {
namespace {

TEST(Summary, EightCardsFitAScreenAndTheOddOneIsNamed) {
  RunRecord run = runOn({});
  for (const char* key : {"1", "2", "3", "4", "5", "6", "7", "8"}) run.devices.push_back(sampleDevice(key));
  for (int number = 0; number < 300; ++number) {
    const auto id = "kernel/k/" + std::to_string(number);
    run.devices[5].cases.push_back(sampleCase(fail, "", id));
    run.devices[5].cases.back().cause = number < 200 ? "no compiler" : id;
  }
  applyJudgement(run, judge(nullptr, run, {}));
  const std::string text = summaryText(run);
  EXPECT_LE(std::ranges::count(text, '\n'), 21);
  EXPECT_THAT(text, testing::HasSubstr("8 x Card"));
  EXPECT_THAT(text, testing::HasSubstr("no compiler  (failed: 200 cases in kernel/k, on Card [6])"));
  EXPECT_THAT(text, testing::ContainsRegex("and [0-9]+ more findings in the way"));
}

}  // namespace
}  // namespace clgate
