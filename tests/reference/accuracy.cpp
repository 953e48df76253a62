// The ULP measure and the rounding of references, against values worked out by hand and the host's hardware.
#include "fixtures/reference/math/accuracy.hpp"

#include <gtest/gtest.h>

#include <cfloat>
#include <cmath>
#include <random>

namespace clgate::math {
namespace {

TEST(Ulp, IsTheGapAroundTheValue) {
  EXPECT_EQ(ulp(kFloat, 1.5L), 0x1p-23L);
  EXPECT_EQ(ulp(kDouble, -3), 0x1p-51L);
  EXPECT_EQ(ulp(kHalf, 2049), 2);
}

TEST(Ulp, IsTheSmallerGapAtAPowerOfTwo) {
  EXPECT_EQ(ulp(kFloat, 1), 0x1p-24L);
  EXPECT_EQ(ulp(kFloat, 1 + 0x1p-60L), 0x1p-23L);
}

TEST(Ulp, StopsAtBothEndsOfTheRange) {
  EXPECT_EQ(ulp(kFloat, 0), 0x1p-149L);
  EXPECT_EQ(ulp(kFloat, FLT_MIN), 0x1p-149L);
  EXPECT_EQ(ulp(kDouble, 0x1p-2000L), 0x1p-1074L);
  EXPECT_EQ(ulp(kHalf, 1e9L), 32);
}

TEST(ErrorInUlps, OfTheNearestValuesToPi) {
  // Pi is 0x1.921fb54442d18469898cp+1.
  const Exact pi = evaluate(mpfr_const_pi);
  EXPECT_NEAR(errorInUlps(kHalf, pi, 3.140625L), 0.4954, 1e-3);
  EXPECT_NEAR(errorInUlps(kFloat, pi, 0x1.921fb6p+1L), 0.3667, 1e-3);
  EXPECT_NEAR(errorInUlps(kDouble, pi, 0x1.921fb54442d18p+1L), 0.2758, 1e-3);
}

TEST(ErrorInUlps, CountsInfinityAsTheNumberAfterTheLargest) {
  EXPECT_EQ(errorInUlps(kHalf, 65504 - 32, kInfinity), 2);
  EXPECT_EQ(errorInUlps(kHalf, 1e9L, kInfinity), 0);
  EXPECT_GT(errorInUlps(kHalf, 1e9L, -kInfinity), 1e6L);
  EXPECT_GT(errorInUlps(kHalf, 1e9L, 65504), 1e6L);
  EXPECT_EQ(errorInUlps(kHalf, kInfinity, 65504), kInfinity);
  EXPECT_EQ(errorInUlps(kHalf, 1, kNan), kInfinity);
}

TEST(Rounded, AgreesWithTheHardware) {
  std::mt19937_64 engine(1);
  for (int i = 0; i < 5000; ++i) {
    const double a = std::ldexp(static_cast<double>(engine() >> 11), static_cast<int>(engine() % 400) - 260);
    const double b =
        std::ldexp(static_cast<double>(engine() >> 11), static_cast<int>(engine() % 2000) - 1060);
    ASSERT_EQ(rounded(kFloat, a), static_cast<float>(a));
    ASSERT_EQ(rounded(kDouble, evaluate(mpfr_mul, Number(a), Number(b))), a * b);
    ASSERT_EQ(rounded(kDouble, evaluate(mpfr_div, Number(a), Number(b))), a / b);
  }
}

TEST(Rounded, TiesAndOverflow) {
  EXPECT_EQ(rounded(kHalf, 2049), 2048);
  EXPECT_EQ(rounded(kHalf, 2051), 2052);
  EXPECT_EQ(rounded(kHalf, 2051, true), 2050);
  EXPECT_EQ(rounded(kHalf, 65519), 65504);
  EXPECT_EQ(rounded(kHalf, 65520), kInfinity);
  EXPECT_EQ(rounded(kHalf, -1e9L, true), -65504);
  EXPECT_TRUE(std::signbit(rounded(kHalf, -0x1p-25L)));
}

TEST(Exact, IsNotRoundedTwice) {
  const auto pastTie = [](Exact excess) {
    return rounded(kDouble, evaluate(mpfr_add, Number(1 + 0x1p-53L), Number(excess)));
  };
  EXPECT_EQ(pastTie(0x1p-900L), 1 + DBL_EPSILON);
  EXPECT_EQ(pastTie(0), 1);
}

TEST(Exact, TellsOverflowAndUnderflowFromInfinityAndZero) {
  const Exact huge = evaluate(mpfr_sinh, Number(-DBL_MAX));
  const Exact tiny = evaluate(mpfr_exp, Number(-DBL_MAX));
  EXPECT_TRUE(std::isfinite(huge) && rounded(kDouble, huge) == -kInfinity);
  EXPECT_TRUE(tiny > 0 && rounded(kDouble, tiny) == 0);
}

TEST(Accepts, UpToTheBoundAndNoFurther) {
  EXPECT_TRUE(accepts({kFloat}, {1.5L, 4}, 1.5L + 4 * FLT_EPSILON));
  EXPECT_FALSE(accepts({kFloat}, {1.5L, 4}, 1.5L + 5 * FLT_EPSILON));
  EXPECT_FALSE(accepts({kFloat}, {1.5L, 4}, kNan));
  EXPECT_FALSE(accepts({kFloat}, {kNan, 4}, 1));
  EXPECT_FALSE(accepts({kFloat}, {-0.0L}, 0));
  EXPECT_TRUE(accepts({kFloat}, {.exact = 0, .absolute = 0.5}, -0.5));
  EXPECT_FALSE(accepts({kFloat}, {.exact = 0, .absolute = 0.5}, 0.75));
}

TEST(Accepts, AFlushedResultOnlyWhereTheDeviceFlushes) {
  const Arithmetic flushing{.type = kFloat, .flushes = true};
  EXPECT_FALSE(accepts({kFloat}, {0x1p-130L}, 0));
  EXPECT_TRUE(accepts(flushing, {0x1p-130L}, -0.0L));
  EXPECT_TRUE(accepts(flushing, {0x1p-130L}, 0x1p-130L));
  EXPECT_FALSE(accepts(flushing, {FLT_MIN}, 0));
  EXPECT_TRUE(accepts(flushing, {FLT_MIN, 3}, 0));
}

}  // namespace
}  // namespace clgate::math
