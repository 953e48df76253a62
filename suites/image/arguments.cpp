// Image and sampler arguments.
#include "suites/suite.hpp"

namespace clgate::image {
namespace {

// Eight pixels, whose green channels are 1, 5, 9 and so on.
const Image<cl_float> kRamp{{CL_RGBA, CL_FLOAT}, 8, 1, iota<cl_float>(32)};

float greenAtEdge(size_t item) { return 4.0F * static_cast<float>(std::clamp<size_t>(item, 2, 9) - 2) + 1; }

CLGATE_SUITE(ImageArguments, RealCase, Matrix("image/arguments/{case}/{row}/{path}").rows(kPrecisions));

TEST_P(ImageArguments, Image) {
  require("images");
  withReal([]<class Real>(Real) {
    auto out = poisoned<Real>(12);
    realKernel("image/image_argument.cl").global(12).run(out, kRamp);
    EXPECT_THAT(out, HasValues(greenAtEdge));
  });
}

TEST_P(ImageArguments, Sampler) {
  require("images");
  withReal([]<class Real>(Real) {
    auto out = poisoned<Real>(12);
    realKernel("image/sampler_argument.cl").global(12).run(out, kRamp, Sampler{CL_ADDRESS_CLAMP});
    EXPECT_THAT(out, HasValues([](size_t i) { return i < 2 || i > 9 ? 0 : greenAtEdge(i); }));
  });
}

struct Language {
  const char* name;
  std::string version;
};

// -cl-std has no value for OpenCL C 1.0.
const std::vector<Language> kLanguages{
    {"cl1.1", "1.1"}, {"cl1.2", "1.2"}, {"cl2.0", "2.0"}, {"cl3.0", "3.0"}, {"cl3.1", "3.1"}};

CLGATE_SUITE(ImageLanguage, TableCase<Language>,
             Matrix("image/language/{row}/{path}").rows(kLanguages).paths(kPathsWithoutIl));

TEST_P(ImageLanguage, ReadsUnderEachVersion) {
  require("images");
  require("OpenCL C " + row().version);
  const Program& versioned = program("image/sampler_argument.cl", "-DFP64=0", "-cl-std=CL" + row().version);
  auto out = poisoned<cl_float>(12);
  kernel(versioned).global(12).run(out, kRamp, Sampler{CL_ADDRESS_CLAMP_TO_EDGE});
  EXPECT_THAT(out, HasValues(greenAtEdge));
}

}  // namespace
}  // namespace clgate::image
