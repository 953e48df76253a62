// An everyday image filter.
#include "suites/suite.hpp"

namespace clgate::image {
namespace {

CLGATE_SUITE(Filter, Case, Matrix("image/{case}/{path}"));

TEST_P(Filter, Blur) {
  require("images");
  constexpr int kWidth = 45;
  constexpr int kHeight = 19;
  constexpr size_t kValues = size_t{4} * kWidth * kHeight;
  const Image<cl_uchar> in{{CL_RGBA, CL_UNSIGNED_INT8}, kWidth, kHeight, seeded<cl_uchar>(kValues, 0, 255)};
  Image<cl_uchar> out{in.format, kWidth, kHeight, poisoned<cl_uchar>(kValues)};
  kernel("image/blur.cl").global(kWidth, kHeight).run(out, in, Sampler{CL_ADDRESS_CLAMP_TO_EDGE});
  EXPECT_THAT(out.values, HasValues([&](size_t i) {
                const int pixel = static_cast<int>(i / 4);
                int sum = 0;
                for (const int y : {-1, 0, 0, 1}) {
                  for (const int x : {-1, 0, 0, 1}) {
                    const size_t neighbour = std::clamp(pixel / kWidth + y, 0, kHeight - 1) * kWidth +
                                             std::clamp(pixel % kWidth + x, 0, kWidth - 1);
                    sum += in.values[4 * neighbour + i % 4];
                  }
                }
                return sum / 16;
              }));
}

}  // namespace
}  // namespace clgate::image
