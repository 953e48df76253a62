// What the matchers of cases tell GoogleTest and the journal.
#include <gtest/gtest-spi.h>

#include "fixtures/journal/or_fail.hpp"
#include "fixtures/kernel/compare.hpp"

namespace clgate {
namespace {

class Matchers : public testing::Test {
 protected:
  void SetUp() override { journal::clear(); }

  static void expectOneFailure(const std::string& signature, int line) {
    const auto failures = journal::entries().failures;
    ASSERT_EQ(failures.size(), 1U);
    EXPECT_EQ(failures[0].signature, signature);
    EXPECT_EQ(failures[0].location, fmt::format("tests/reference/matchers.cpp:{}", line));
  }
};

TEST_F(Matchers, SayWhichValuesDifferAndComputeTheReferenceOnce) {
  const std::vector<int> sums{1, 3, 7, 10};
  int sum = 0;
  const auto matcher = HasValues([&](size_t i) { return sum += static_cast<int>(i) + 1; }, "scan");
  const int line = __LINE__ - 1;
  EXPECT_NONFATAL_FAILURE(EXPECT_THAT(sums, matcher), "scan: 1 of 4 values wrong; [2] is 7, expected 6");
  expectOneFailure("scan: wrong values", line);
  EXPECT_EQ(journal::entries().sizes.at(0).wrong, 1U);
}

TEST_F(Matchers, GiveAnyComparisonASignature) {
  const auto matcher = OrFail(Gt(0), "a queue has no reference");
  const int line = __LINE__ - 1;
  EXPECT_NONFATAL_FAILURE(EXPECT_THAT(0, matcher),
                          "a queue has no reference: 0, expected a value that is > 0");
  expectOneFailure("a queue has no reference", line);
}

TEST_F(Matchers, NoteNothingWhereValuesAreRight) {
  const std::vector<float> values{1, 2.25F};
  EXPECT_THAT(values, HasValues([](size_t i) { return i + 1; }, "near", 0.25));
  EXPECT_THAT(values, HasValues(values, "same"));
  EXPECT_THAT(1, OrFail(Gt(0), "a queue has no reference"));
  EXPECT_THAT(journal::entries().failures, testing::IsEmpty());
}

}  // namespace
}  // namespace clgate
