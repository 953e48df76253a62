#include "core/system/text.hpp"

#include <gmock/gmock.h>

namespace clgate {
namespace {

TEST(Text, ControlCharactersBecomeVisible) {
  EXPECT_EQ(printable("a\033[2J\r\x7f\tb\n"), "a\\x1b[2J\\x0d\\x7f\tb\n");
  EXPECT_EQ(printable("\xc2\x9b"), "\\xc2\\x9b");
  EXPECT_EQ(printable(std::string("a\0b", 3)), "a\\x00b");
}

TEST(Text, InvalidBytesAreReplacedAndValidOnesKept) {
  EXPECT_EQ(printable("Radeon\u2122 \xff"), "Radeon\u2122 \ufffd");
  EXPECT_EQ(firstLine("\u2122\u2122", 4), "\u2122\ufffd...");
}

TEST(Text, StarCrossesSlashes) {
  EXPECT_TRUE(globMatches("kernel/*/il", "kernel/index3d/fp64/il"));
  EXPECT_FALSE(globMatches("KERNEL/*", "kernel/axpy"));
  EXPECT_TRUE(globMatchesAnyCase("*h100*", "NVIDIA H100 80GB"));
}

TEST(Text, OnlyALeadingListHasAlternatives) {
  EXPECT_TRUE(globMatches("@(math/*|app/*)", "app/fft/fp32/il"));
  EXPECT_FALSE(globMatches("@(math/*|app/*)", "kernel/axpy"));
  EXPECT_FALSE(globMatches("!(api/*)", "api/clFlush/null"));
  EXPECT_TRUE(globMatches("get_*(3u)", "get_group_id(3u)"));
}

TEST(Text, DigestIsFnv1a) { EXPECT_EQ(digest("foobar"), "85944171f73967e8"); }

}  // namespace
}  // namespace clgate
