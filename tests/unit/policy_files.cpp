#include "tests/unit/runs.hpp"

namespace clgate {
namespace {

using testing::HasSubstr;

std::string errorOfPolicy(const std::string& text) {
  const fs::path file = fs::path(testing::TempDir()) / ("policy-" + std::to_string(getpid()) + ".toml");
  writeAtomically(file, text);
  std::string error;
  try {
    loadPolicy(file);
  } catch (const std::runtime_error& thrown) {
    error = thrown.what();
  }
  fs::remove(file);
  return error;
}

TEST(PolicyFile, ErrorsNameFileLineAndCause) {
  const std::vector<std::pair<std::string, std::string>> rows{
      {"\n[[waiver]]\nreasn = 'x'", R"(.toml:3: unknown key "reasn"; the nearest valid one is "reason")"},
      {"[[waivers]]", R"(.toml:1: unknown key "waivers"; the nearest valid one is "waiver")"},
      {"\n[[waiver]]\ncases = '*'", R"(.toml:2: "reason" is missing)"},
      {"[[waiver]]\nreason = 'x'", R"(.toml:1: a waiver needs "cases")"},
      {"[[waiver]]\ncases = [1]", R"(.toml:2: "cases" must hold only texts)"},
      {"[[waiver]]\ncases = '*'\nreason = 'x'\nexpires = '1/2/2027'", R"(.toml:4: "expires" must be a date)"},
      {"[expect]", R"(.toml:1: write "expect" as [[expect]])"},
      {"[[expect]]\ncount = 0", R"(.toml:2: "count" must be a whole number from 1)"},
      {"[[expect]]\ndriver = 580.1", R"(.toml:2: "driver" must be text)"},
      {"memory_tolerance = 25", R"(.toml:1: "memory_tolerance" must be a number from 0 to 1)"},
      {"\n\nx = ", ".toml:3: "},
      {std::string(5000, 'a') + " = 1", "longer than the limit"},
      {"[[waiver]]\nsetup = '*'\ndevice = 'gpu'\nreason = 'x'", R"(.toml:2: "setup" is about the machine)"},
      {"", "is empty"},
      {"\xef\xbb\xbf\r\n# rendered from a template\r\n", "is empty"},
  };
  for (const auto& [text, error] : rows) EXPECT_THAT(errorOfPolicy(text), HasSubstr(error));
  EXPECT_EQ(errorOfPolicy("block_slowdown = 2"), "");
}

}  // namespace
}  // namespace clgate
