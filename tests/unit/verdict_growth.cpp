// When a failure is no longer the one that the baseline had.
#include "gate/store/sizes_in_messages.hpp"
#include "tests/unit/runs.hpp"

namespace clgate {
namespace {

std::string ruledAfter(const CaseRecord& before, const CaseRecord& now) {
  return ruled(runWith({before}), runWith({now}));
}

ErrorSize offBy(double ulp) { return {.absolute = ulp * 1e-7, .relative = ulp * 1e-7, .ulp = ulp}; }

TEST(Growth, OfTheCountBlocksWhereItIsClear) {
  EXPECT_EQ(ruledAfter(sized(1), sized(4096)), "blocked changed");
  EXPECT_EQ(ruledAfter(sized(1), sized(5)), "blocked changed");
  EXPECT_EQ(ruledAfter(sized(3000), sized(4096)), "blocked changed");
  EXPECT_EQ(ruledAfter(sized(1), sized(4)), "approved unchanged");
  EXPECT_EQ(ruledAfter(sized(100), sized(200)), "approved unchanged");
  EXPECT_EQ(ruledAfter(sized(4096), sized(1)), "approved unchanged");
}

TEST(Growth, OfTheErrorBlocksWhereItIsClear) {
  EXPECT_EQ(ruledAfter(sized(1, offBy(5)), sized(1, offBy(80))), "blocked changed");
  EXPECT_EQ(ruledAfter(sized(1, offBy(5)), sized(1, offBy(40))), "approved unchanged");
  const ErrorSize garbage{.absolute = 7, .relative = 1};
  EXPECT_EQ(ruledAfter(sized(1, garbage), sized(1, ErrorSize{.absolute = 7e8, .relative = 1e8})),
            "approved unchanged");
}

CaseRecord withErrors(const ErrorSize& first, const ErrorSize& others) {
  CaseRecord record = sized(0);
  for (int i = 0; i < 4000; ++i) record.sizes[0].addWrong(i == 0 ? first : others);
  return record;
}

TEST(Growth, IsNotHiddenByOneValueAtOrNearZero) {
  const ErrorSize atZero{.absolute = 1e-7, .relative = 0, .ulp = 7e37};
  const ErrorSize nearZero{.absolute = 2e-9, .relative = 2, .ulp = 2e7};
  const ErrorSize nan{ErrorSize::kEndless, ErrorSize::kEndless, ErrorSize::kEndless};
  EXPECT_EQ(ruledAfter(withErrors(atZero, offBy(1)), withErrors(atZero, offBy(1e4))), "blocked changed");
  EXPECT_EQ(ruledAfter(withErrors(atZero, offBy(1)), withErrors(atZero, offBy(4))), "approved unchanged");
  EXPECT_EQ(ruledAfter(withErrors(nearZero, offBy(1)), withErrors(nan, nan)), "blocked changed");
  EXPECT_EQ(ruledAfter(withErrors(nearZero, offBy(1)), withErrors(nan, offBy(1))), "approved unchanged");
}

TEST(Growth, HasNoMoreRoomWhereOnlyTheNewDriverVaries) {
  CaseRecord racy = sized(10, offBy(1e6));
  racy.unsteady = true;
  CaseRecord steady = sized(10, offBy(1));
  EXPECT_EQ(ruledAfter(steady, racy), "none incomparable");
  steady.tries = {fail, fail, fail};
  EXPECT_EQ(ruledAfter(steady, racy), "blocked changed");
  EXPECT_EQ(ruledOnOwnDriver({steady}, {racy}), "approved unchanged");
}

TEST(Growth, IsNotExcusedByAKnownIssue) {
  CaseRecord now = sized(4096);
  now.known_issue = {"title", "section"};
  EXPECT_EQ(ruledAfter(sized(1), now), "blocked changed");
}

TEST(Growth, OfAFailureThatVariesHasMoreRoom) {
  CaseRecord racy = sized(10);
  racy.unsteady = true;
  EXPECT_EQ(ruledAfter(racy, sized(60)), "approved unchanged");
  EXPECT_EQ(ruledAfter(racy, sized(600)), "blocked changed");
  EXPECT_EQ(ruledOnOwnDriver({racy}, {sized(600)}), "approved unchanged");
  EXPECT_EQ(ruledOnOwnDriver({sized(10)}, {sized(600)}), "blocked changed");
}

TEST(Growth, IsSeenAgainstTheMessagesOfRelease010) {
  CaseRecord stored = sampleCase(fail, "sum: wrong values");
  stored.message = "sum: 1 of 4096 values wrong; [0] is 2, expected 3";
  readSizesFromMessage(stored);
  CaseRecord now = stored;
  EXPECT_EQ(ruledAfter(stored, now), "approved unchanged");
  now.sizes.at(0).wrong = 4096;
  EXPECT_EQ(ruledAfter(stored, now), "blocked changed");
}

TEST(ACrashOfTheBaseline, ExcusesNoneInAnotherCall) {
  const CaseRecord before = crashedIn({"clEnqueueCopyBuffer", "clEnqueueFillBuffer"});
  EXPECT_EQ(ruledAfter(before, crashedIn({"clEnqueueCopyBuffer"})), "approved unchanged");
  EXPECT_EQ(ruledAfter(before, crashedIn({"clEnqueueMapBuffer"})), "blocked changed");
}

}  // namespace
}  // namespace clgate
