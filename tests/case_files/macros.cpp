#include "core/casefile/macros.hpp"

#include <gmock/gmock.h>

#include "core/casefile/output_pattern.hpp"

namespace clgate::casefile {
namespace {

std::vector<std::string> expansions(const std::vector<std::string>& definitions, const std::string& text) {
  Macros macros;
  for (const std::string& definition : definitions) macros.define(definition);
  std::vector<std::string> texts;
  for (const auto& expansion : macros.expansionsOf(text)) texts.push_back(expansion.text);
  return texts;
}

TEST(MacroIncludes, ExpandAsThePreprocessorDoes) {
  using testing::Contains;
  EXPECT_THAT(expansions({"S(x) #x", "M(x) S(x)", "P /a/b"}, "M(P/c.h)"), Contains("\"/a/b/c.h\""));
  EXPECT_THAT(expansions({"S(x) #x", "P /a"}, "S(P/c.h)"), Contains("\"P/c.h\""));
  EXPECT_THAT(expansions({"J(a, b) a ## b", "H1 <one.h>"}, "J(H, 1)"), Contains("<one.h>"));
  EXPECT_THAT(expansions({"H \"a.h\"", "H \"b.h\""}, "H"),
              testing::UnorderedElementsAre("H", "\"a.h\"", "\"b.h\""));
}

TEST(MacroIncludes, EndWhereTheyCallThemselvesOrGrow) {
  EXPECT_THAT(expansions({"A B", "B A"}, "A"), testing::Contains("A"));
  std::vector<std::string> doubling;
  for (int i = 0; i < 40; ++i)
    doubling.push_back("M" + std::to_string(i) + " M" + std::to_string(i + 1) + " M" + std::to_string(i + 1));
  EXPECT_LT(expansions(doubling, "M0").size(), 41U);
}

TEST(OutputPatterns, SearchEachLineOfALongText) {
  const std::string text = std::string(300000, 'a') + "\nPASS 12\n";
  EXPECT_TRUE(holdsMatch(text, R"(^PASS \d+$)"));
  EXPECT_TRUE(holdsMatch(text, "FAIL|PASS"));
  EXPECT_FALSE(holdsMatch(text, "a.*PASS"));
}

}  // namespace
}  // namespace clgate::casefile
