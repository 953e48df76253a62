// Applications cache program binaries, and offer them to whichever driver is installed next.
#include "suites/suite.hpp"

namespace clgate::cache_cases {
namespace {

struct Origin {
  const char* name;
  cl::Program (*build)(const cl::Context&, const Source&, const std::string& options);
};

constexpr std::array kOrigins{Origin{"built", buildFromSource}, Origin{"linked", compileAndLink}};

void expectMultiplies(const cl::Program& built) {
  auto data = iota<cl_int>(64);
  Launch(built, "kept").global(64).run(data, cl_int{3});
  EXPECT_THAT(data, HasValues([](size_t i) { return 3 * i; }));
}

// Saved after a launch, when some drivers have added machine code.
std::string ownBinary(const Origin& origin) {
  const cl::Program fresh = origin.build(context(), embeddedSource("cache/kept.cl"), "");
  expectMultiplies(fresh);
  return binaryOf(fresh);
}

CLGATE_SUITE(CachedBinary, TableCase<Origin>, Matrix("cache/{case}/{row}").rows(kOrigins));

TEST_P(CachedBinary, Keep) { journal::keep(fmt::format("binary/{}", row().name), ownBinary(row())); }

TEST_P(CachedBinary, Offer) {
  const std::string earlier = fromBaseline(fmt::format("binary/{}", row().name));
  if (earlier.empty()) return expectMultiplies(buildFromBinary(context(), ownBinary(row())));

  const cl::Program offered = offerBinary(context(), earlier);
  if (!tolerate({CL_INVALID_BINARY})) {
    clBuildProgram(must(offered()), 1, &device().id, "", nullptr, nullptr);
    if (!tolerate({CL_INVALID_BINARY, CL_BUILD_PROGRAM_FAILURE})) return expectMultiplies(offered);
  }
  journal::warn("the baseline's program binaries are refused, so applications must build again");
}

}  // namespace
}  // namespace clgate::cache_cases
