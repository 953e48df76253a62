#include "core/casefile/source_text.hpp"
#include "tests/case_files/scratch.hpp"

namespace clgate::casefile {
namespace {

using testing::HasSubstr;

class InlinedHeaders : public Scratch {
 protected:
  std::string inlined(const std::string& text) const { return withHeaders({write("k.cl", text)}, {}).text; }
};

TEST_F(InlinedHeaders, AnswerHasInclude) {
  write("tuning.h", "tuned\n");
  EXPECT_THAT(inlined("#if __has_include(\"tuning.h\") && __has_include(<other.h>)\n#endif\n"),
              HasSubstr("#if 1 && __has_include(<other.h>)\n"));
}

TEST_F(InlinedHeaders, FollowAFileThatIncludesItselfAsATemplate) {
  const std::string text = inlined("#ifndef T\n#define T int\n#include \"k.cl\"\n#else\nbody\n#endif\n");
  EXPECT_NE(text.find("body"), text.rfind("body"));
}

TEST_F(InlinedHeaders, TakeADefaultForNoGuard) {
  const std::string optional = "#ifdef AMD\n#include \"amd.h\"\n#endif\n";
  EXPECT_THAT(inlined("#ifndef FAST\n#define FAST\n#endif\n" + optional), HasSubstr(optional));
  EXPECT_THROW(inlined("#ifndef GUARD\n#define GUARD\n#include \"amd.h\"\n#endif\n"), std::runtime_error);
}

}  // namespace
}  // namespace clgate::casefile
