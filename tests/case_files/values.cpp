#include <fmt/format.h>

#include <cmath>

#include "core/casefile/source_text.hpp"
#include "tests/case_files/scratch.hpp"

namespace clgate::casefile {
namespace {

using testing::HasSubstr;

bool floatsAgree(double actual, double expected, Tolerance within = {}) {
  return Comparison{parseType("float"), within}.agrees(kFloat.nearest(actual), kFloat.nearest(expected));
}

TEST(Tolerances, HoldToTheirEdgeAndNoFurther) {
  EXPECT_FALSE(floatsAgree(1 + 0x1p-23, 1));
  EXPECT_TRUE(floatsAgree(1 + 0x1p-22, 1, {.ulp = 2}));
  EXPECT_FALSE(floatsAgree(1 + 0x3p-23, 1, {.ulp = 2}));
  EXPECT_TRUE(floatsAgree(-0x1p-149, 0x1p-149, {.ulp = 2}));
  EXPECT_TRUE(floatsAgree(1.5, 1, {.absolute = 0.5}));
  EXPECT_FALSE(floatsAgree(0.25, 1, {.absolute = 0.5}));
  EXPECT_TRUE(floatsAgree(-12, -8, {.relative = 0.5}));
  EXPECT_FALSE(floatsAgree(-13, -8, {.relative = 0.5}));
}

TEST(Tolerances, NeverBridgeToNanOrInfinity) {
  const Tolerance wide{1e15, 1e300, 1};
  EXPECT_TRUE(floatsAgree(-NAN, NAN));
  EXPECT_TRUE(floatsAgree(-0.0, 0));
  EXPECT_TRUE(floatsAgree(INFINITY, INFINITY));
  EXPECT_FALSE(floatsAgree(NAN, 1, wide));
  EXPECT_FALSE(floatsAgree(1, NAN, wide));
  EXPECT_FALSE(floatsAgree(0x1.fffffep127, INFINITY, wide));
  EXPECT_FALSE(floatsAgree(-INFINITY, INFINITY, wide));
}

TEST(Tolerances, SeeEveryBitOfALong) {
  const Comparison exact{parseType("ulong"), {}};
  const Comparison loose{parseType("long"), {.absolute = 1}};
  EXPECT_FALSE(exact.agrees(UINT64_MAX, UINT64_MAX - 1));
  EXPECT_TRUE(loose.agrees(UINT64_MAX, 0));
  EXPECT_FALSE(loose.agrees(INT64_MAX, kLong.topBit()));
}

TEST(Poison, IsWrongWhateverIsExpected) {
  for (const char* type : {"uchar", "int2", "half", "float", "double"}) {
    const Comparison comparison{parseType(type), {.absolute = 0.5}};
    for (const char byte : {'\0', '\xa5', '\xff'}) {
      const Bytes expected(8, byte);
      const auto values = std::to_string(8 / comparison.type.scalar.bytes());
      EXPECT_THAT(comparison.difference(comparison.poisonFor(expected), expected).text,
                  testing::StartsWith(fmt::format("{0} of {0} values wrong (never written)", values)));
    }
  }
}

TEST(Poison, IsNotLostInANorm) {
  const Comparison comparison{parseType("float"), {.norm = 1e-6}};
  const Bytes eight("\0\0\0\x41", 4);
  const Bytes expected = eight + Bytes(4, '\0');
  EXPECT_NE(comparison.difference(eight + comparison.poisonFor(expected).substr(4), expected).text, "");
}

// The first outputs of the published SplitMix64 for this seed.
TEST(Generator, IsSplitMix64) {
  const Type type = parseType("ulong");
  const Bytes values =
      load({.origin = Data::Origin::seeded, .count = 2, .seed = 1234567, .second = {UINT64_MAX}}, type);
  EXPECT_EQ(type.get(values, 0), 6457827717110365317U);
  EXPECT_EQ(type.get(values, 1), 3203168211198807973U);
}

class Headers : public Scratch {};

TEST_F(Headers, AreFoundBesideTheirIncluderAndKeepLineNumbers) {
  write("inc/a.h", "\xef\xbb\xbf#include \"b.h\"\r\nint a;");
  write("inc/b.h", "int b;\n");
  EXPECT_EQ(
      withHeaders({write("k.cl", "/*\n#include \"no.h\"\n*/\n # include \"inc/a.h\" // why\nint k;\n")}, {})
          .text,
      "#line 1 \"k.cl\"\n/*\n#include \"no.h\"\n*/\n#line 1 \"a.h\"\n#line 1 \"b.h\"\nint b;\n\n"
      "#line 2 \"a.h\"\nint a;\n\n#line 5 \"k.cl\"\nint k;\n\n");
}

TEST_F(Headers, MayBeMissingOnlyUnderACondition) {
  const auto inlined = [&](const char* text) { return withHeaders({write("k.cl", text)}, {}).text; };
  EXPECT_THAT(inlined("#ifdef HOST\n#include \"no.h\"\n#endif\n"), HasSubstr("#include \"no.h\""));
  EXPECT_THAT(
      [&] { inlined("#ifndef K\n#define K\n#include \"no.h\"\n#endif\n"); },
      testing::ThrowsMessage<std::runtime_error>(HasSubstr("k.cl:3: the header \"no.h\" is missing")));
}

TEST_F(Headers, ThatMultiplyAreRefused) {
  for (int i = 0; i < 40; ++i) {
    const auto next = "#include \"" + std::to_string(i + 1) + ".h\"\n";
    write(std::to_string(i) + ".h", next + next);
  }
  write("40.h", "");
  EXPECT_THAT([&] { withHeaders({folder_ / "0.h"}, {}); },
              testing::ThrowsMessage<std::runtime_error>(HasSubstr("past the limits")));
}

}  // namespace
}  // namespace clgate::casefile
