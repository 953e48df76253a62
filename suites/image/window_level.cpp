// Drivers have renamed this kernel when it came as SPIR-V, and then refused its arguments.
#include "suites/suite.hpp"

namespace clgate::image {
namespace {

// A window of width 1000 at level 0, on pixels that lie below, inside and above it.
void expectWindowLevel(const char* file, cl_channel_order order) {
  require("images");
  require("fp32_round_to_nearest");
  constexpr size_t kSide = 512;
  constexpr float kBottom = -500;
  constexpr float kScale = 255.0F / 1000;
  const size_t count = kSide * kSide * (order == CL_RGBA ? 4 : 1);
  auto intensities = seeded<cl_short>(count, -700, 700);
  std::ranges::copy(std::array<cl_short, 6>{CL_SHRT_MIN, CL_SHRT_MAX, -500, -499, 499, 500},
                    intensities.begin());

  const Image<cl_short> in{{order, CL_SIGNED_INT16}, kSide, kSide, intensities};
  Image<cl_uchar> out{{order, CL_UNSIGNED_INT8}, kSide, kSide, poisoned<cl_uchar>(count)};
  kernel(file).global(kSide, kSide).local(8, 8).run(in, out, kBottom, kScale);
  EXPECT_THAT(out.values, HasValues([&](size_t i) {
                return std::clamp((static_cast<float>(intensities[i]) - kBottom) * kScale, 0.0F, 255.0F);
              }));
}

CLGATE_SUITE(WindowLevel, Case, Matrix("image/window_level/{path}").tier(Tier::smoke));

TEST_P(WindowLevel, OneChannel) { expectWindowLevel("image/window_level.cl", CL_R); }

// CL_R is optional.
CLGATE_SUITE(WindowLevelVariant, Case, Matrix("image/window_level/{case}/{path}").tier(Tier::smoke));

TEST_P(WindowLevelVariant, Rgba) { expectWindowLevel("image/window_level.cl", CL_RGBA); }

CLGATE_SUITE(WindowLevelModule, Case,
             Matrix("image/window_level/{case}/{path}").paths({BuildPath::il}).tier(Tier::smoke));

TEST_P(WindowLevelModule, Cpp) { expectWindowLevel("image/window_level.clcpp", CL_R); }

TEST_P(WindowLevelModule, Wrapped) { expectWindowLevel("image/window_level_wrapped.spvasm", CL_R); }

}  // namespace
}  // namespace clgate::image
