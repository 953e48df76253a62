// The references for integer functions and conversions, against values that were worked out by hand and
// against the host's own floating point.
#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <cfenv>
#include <cmath>

#include "core/values/operands.hpp"
#include "fixtures/reference/integer/conversion.hpp"
#include "fixtures/tables/exact_functions.hpp"

namespace clgate::integer {
namespace {

struct KnownInteger {
  const char* call;
  Reference reference;
  Scalar type;
  Arguments arguments;
  Wide result;
};

constexpr Wide kUlongMax = kUlong.highest();
constexpr Wide kLongMin = kLong.lowest();

TEST(IntegerReference, GivesKnownValues) {
  const std::vector<KnownInteger> known{
      {"abs", absolute, kChar, {-128}, 128},
      {"abs_diff", absDiff, kLong, {kLongMin, kLong.highest()}, kUlongMax},
      {"add_sat", addSat, kChar, {100, 100}, 127},
      {"add_sat", addSat, kUlong, {kUlongMax, 1}, kUlongMax},
      {"sub_sat", subSat, kUshort, {1, 2}, 0},
      {"sub_sat", subSat, kShort, {-32000, 1000}, -32768},
      {"hadd", hadd, kInt, {-1, 0}, -1},
      {"hadd", hadd, kUchar, {255, 254}, 254},
      {"rhadd", rhadd, kUchar, {255, 254}, 255},
      {"min", minimum, kInt, {-1, 1}, -1},
      {"max", maximum, kInt, {-1, 1}, 1},
      {"clamp", clamped, kInt, {9, -2, 5}, 5},
      {"clamp", clamped, kInt, {-9, -2, 5}, -2},
      {"clz", clz, kShort, {0}, 16},
      {"clz", clz, kChar, {-1}, 0},
      {"clz", clz, kUint, {0x10000}, 15},
      {"ctz", ctz, kUchar, {0}, 8},
      {"ctz", ctz, kLong, {kLongMin}, 63},
      {"popcount", popcount, kShort, {-2}, 15},
      {"rotate", rotated, kUint, {0x12345678, 36}, 0x23456781},
      {"rotate", rotated, kChar, {1, -1}, 0x80},
      {"rotate", rotated, kUlong, {kUlongMax - 1, 64}, kUlongMax - 1},
      {"upsample", upsample, kChar, {-1, 0x34}, -204},
      {"mad24", mad24, kInt, {-4096, 4096, 1}, -16777215},
      {"mul_hi", mulHi, kUlong, {kUlongMax, kUlongMax}, kUlongMax - 1},
      {"mul_hi", mulHi, kLong, {kLongMin, kLongMin}, 0x4000000000000000},
      {"mul_hi", mulHi, kInt, {-1, 1}, -1},
      {"mad_hi", madHi, kUchar, {200, 200, 4}, 160},
      {"mad_sat", madSat, kUlong, {kUlongMax, kUlongMax, 0}, kUlongMax},
      {"mad_sat", madSat, kChar, {16, 10, -100}, 60},
      {"mad_sat", madSat, kLong, {kLongMin, 2, 5}, kLongMin},
      {"<<", shiftedLeft, kUchar, {1, 9}, 2},
      {"<<", shiftedLeft, kUint, {1, -1}, 0x80000000},
      {">>", shiftedRight, kLong, {-16, 66}, -4},
      {"bitfield_insert", bitfieldInsert, kUint, {0xAAAAAAAA, 0x123, 4, 8}, 0xAAAAA23A},
      {"bitfield_insert", bitfieldInsert, kUlong, {5, kUlongMax, 0, 64}, kUlongMax},
      {"bitfield_extract_unsigned", bitfieldExtractUnsigned, kChar, {-128, 4, 4}, 8},
      {"bitfield_extract_signed", bitfieldExtractSigned, kUshort, {0x0F80, 4, 8}, -8},
      {"bitfield_extract_signed", bitfieldExtractSigned, kUshort, {0x0700, 4, 8}, 0x70},
      {"bitfield_extract_signed", bitfieldExtractSigned, kInt, {-1, 32, 0}, 0},
      {"bit_reverse", bitReverse, kUint, {0x04C11DB7}, 0xEDB88320},
  };
  for (size_t i = 0; i < known.size(); ++i) {
    const KnownInteger& row = known[i];
    EXPECT_TRUE(row.reference(row.type, row.arguments) == row.result) << row.call << " in row " << i;
  }
}

TEST(IntegerReference, DotProductExtendsEachSideByItsOwnType) {
  const Arguments packedLanes{0xFF020304, 0x80010101};
  EXPECT_TRUE(packedDot(kUchar, kUchar, packedLanes) == 255 * 128 + 9);
  EXPECT_TRUE(packedDot(kChar, kChar, packedLanes) == 128 + 9);
  EXPECT_TRUE(packedDot(kUchar, kChar, packedLanes) == -255 * 128 + 9);
  EXPECT_TRUE(packedDot(kChar, kUchar, packedLanes) == -128 + 9);
}

TEST(SampledValues, HoldNoSignallingNan) {
  const auto values = sampledValues(kHalf, 2000, 1);
  EXPECT_TRUE(std::ranges::any_of(values, [](Bits value) { return kHalf.isNan(value); }));
  for (const Bits value : values) ASSERT_EQ(kHalf.quieted(value), value);
}

TEST(IntegerOperands, ShrinkOnlyWhereUndefined) {
  std::vector<Tuple> tuples{{100, 27}, {100, 28}};
  shrinkUntil(tuples, {kChar, kChar}, [](const Arguments& x) { return fits(kChar, x.a + x.b); });
  EXPECT_EQ(tuples, (std::vector<Tuple>{{100, 27}, {50, 28}}));
}

constexpr std::array kEveryRounding{Rounding::nearestEven, Rounding::towardZero, Rounding::up,
                                    Rounding::down};

Bits floatBits(float value) { return std::bit_cast<uint32_t>(value); }
Bits doubleBits(double value) { return std::bit_cast<Bits>(value); }

TEST(ConversionReference, GivesKnownValuesInEachRoundingMode) {
  struct KnownConversion {
    Scalar from;
    Scalar to;
    Bits value;
    // In the order of kEveryRounding, and saturated.
    std::array<Bits, 4> results;
  };
  const std::vector<KnownConversion> known{
      {kFloat, kChar, floatBits(2.5F), {2, 2, 3, 2}},
      {kFloat, kChar, floatBits(-1.5F), {0xFE, 0xFF, 0xFF, 0xFE}},
      {kFloat, kUchar, floatBits(255.5F), {255, 255, 255, 255}},
      {kFloat, kUint, floatBits(-INFINITY), {0, 0, 0, 0}},
      {kFloat, kInt, floatBits(NAN), {0, 0, 0, 0}},
      {kFloat, kInt, 1, {0, 0, 1, 0}},
      {kDouble, kShort, doubleBits(-1e300), {0x8000, 0x8000, 0x8000, 0x8000}},
      {kHalf, kInt, 0x7BFF, {65504, 65504, 65504, 65504}},
      {kInt, kUchar, 0xFFFFFFFF, {0, 0, 0, 0}},
      {kUlong, kFloat, kUlong.mask(), {0x5F800000, 0x5F7FFFFF, 0x5F800000, 0x5F7FFFFF}},
      {kInt, kHalf, 2049, {0x6800, 0x6800, 0x6801, 0x6800}},
      {kFloat, kHalf, floatBits(65520.0F), {0x7C00, 0x7BFF, 0x7C00, 0x7BFF}},
      {kFloat, kHalf, floatBits(-1e9F), {0xFC00, 0xFBFF, 0xFBFF, 0xFC00}},
      {kFloat, kHalf, floatBits(0x1p-25F), {0, 0, 1, 0}},
      {kFloat, kHalf, floatBits(-0.0F), {0x8000, 0x8000, 0x8000, 0x8000}},
      {kFloat, kHalf, floatBits(0.1F), {0x2E66, 0x2E66, 0x2E67, 0x2E66}},
      // By way of float, this one would round to even.
      {kDouble, kHalf, doubleBits(1 + 0x1p-11 + 0x1p-40), {0x3C01, 0x3C00, 0x3C01, 0x3C00}},
      {kHalf, kFloat, 1, {0x33800000, 0x33800000, 0x33800000, 0x33800000}},
  };
  for (const KnownConversion& row : known) {
    for (size_t mode = 0; mode < kEveryRounding.size(); ++mode) {
      EXPECT_EQ(converted(row.from, row.to, row.value, kEveryRounding[mode], true), row.results[mode])
          << row.from.shown(row.value) << " to " << row.to.name << " in mode " << mode;
    }
  }
  EXPECT_EQ(converted(kInt, kUchar, 0x1234, Rounding::towardZero), 0x34U);
  EXPECT_EQ(converted(kChar, kUint, 0x80, Rounding::towardZero), 0xFFFFFF80U);
}

// `onHost` converts in the host's current rounding mode. Volatile keeps it between the changes of mode.
void expectAsOnHost(const Scalar& from, const Scalar& to, Bits (*onHost)(Bits)) {
  constexpr std::array kHostModes{FE_TONEAREST, FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD};
  auto values = conversionEdges(from, to);
  for (const Bits sample : sampledValues(from, 2000, 7)) values.push_back(sample);
  for (const Bits value : values) {
    if (from.isNan(value) || !hasDefinedConversion(from, to, value)) continue;
    for (size_t mode = 0; mode < kHostModes.size(); ++mode) {
      std::fesetround(kHostModes[mode]);
      const volatile Bits given = value;
      const volatile Bits result = onHost(given);
      std::fesetround(FE_TONEAREST);
      ASSERT_EQ(converted(from, to, value, kEveryRounding[mode]), Bits{result})
          << from.shown(value) << " to " << to.name << " in mode " << mode;
    }
  }
}

TEST(ConversionReference, AgreesWithTheHost) {
  expectAsOnHost(kDouble, kFloat,
                 [](Bits x) { return floatBits(static_cast<float>(std::bit_cast<double>(x))); });
  expectAsOnHost(kLong, kFloat,
                 [](Bits x) { return floatBits(static_cast<float>(static_cast<int64_t>(x))); });
  expectAsOnHost(kLong, kDouble,
                 [](Bits x) { return doubleBits(static_cast<double>(static_cast<int64_t>(x))); });
  expectAsOnHost(kDouble, kLong,
                 [](Bits x) { return static_cast<Bits>(std::llrint(std::bit_cast<double>(x))); });
}

TEST(ConversionReference, KnowsWhichResultsAreDefined) {
  EXPECT_TRUE(hasDefinedConversion(kFloat, kInt, floatBits(-0x1p31F)));
  EXPECT_FALSE(hasDefinedConversion(kFloat, kInt, floatBits(0x1p31F)));
  EXPECT_FALSE(hasDefinedConversion(kFloat, kUchar, floatBits(-0.25F)));
  EXPECT_FALSE(hasDefinedConversion(kHalf, kLong, 0x7C00));
  EXPECT_TRUE(hasDefinedConversion(kInt, kUchar, 300));
  EXPECT_FALSE(hasDefinedConversion(kInt, kChar, 300));
}

}  // namespace
}  // namespace clgate::integer
