// Everyday integer kernels.
#include "suites/suite.hpp"

namespace clgate::kernel_cases {
namespace {

CLGATE_SUITE(EverydayInteger, Case, Matrix("kernel/{case}/{path}"));

TEST_P(EverydayInteger, Histogram) {
  const auto in = seeded<cl_uchar>(5003, 0, 255);
  std::vector<cl_uint> bins(32);
  kernel("kernel/histogram.cl").global(512).local(64).run(bins, in, cl_uint{5003});
  EXPECT_THAT(bins, HasValues([&](size_t bin) {
                return std::ranges::count(in, bin, [](size_t byte) { return byte / 8; });
              }));
}

TEST_P(EverydayInteger, Compact) {
  const auto in = seeded<cl_int>(777, -500, 500);
  auto list = poisoned<cl_int>(in.size());
  std::vector<cl_uint> length{0};
  kernel("kernel/compact.cl").global(in.size()).run(list, length, in);

  auto expected = poisoned<cl_int>(in.size());
  const auto kept =
      std::ranges::copy_if(in, expected.begin(), [](int value) { return value > 0; }).out - expected.begin();
  std::sort(expected.begin(), expected.begin() + kept);
  std::sort(list.begin(), list.begin() + kept);
  EXPECT_THAT(length, HasValues(std::vector{static_cast<cl_uint>(kept)}, "compact length"));
  EXPECT_THAT(list, HasValues(expected));
}

TEST_P(EverydayInteger, Search) {
  auto sorted = seeded<cl_int>(1000, -2000, 2000);
  std::ranges::sort(sorted);
  const auto keys = seeded<cl_int>(333, -2100, 2100, 2);
  auto places = poisoned<cl_uint>(keys.size());
  kernel("kernel/search.cl").global(keys.size()).run(places, std::as_const(sorted), cl_uint{1000}, keys);
  EXPECT_THAT(places, HasValues([&](size_t i) {
                return std::ranges::lower_bound(sorted, keys[i]) - sorted.begin();
              }));
}

TEST_P(EverydayInteger, Blend) {
  const auto over = seeded<cl_uchar>(4UL * 501, 0, 255);
  const auto under = seeded<cl_uchar>(over.size(), 0, 255, 2);
  auto blended = under;
  kernel("kernel/blend.cl").global(501).run(blended, over);
  EXPECT_THAT(blended, HasValues([&](size_t i) {
                const int alpha = over[i | 3];
                return (over[i] * alpha + under[i] * (255 - alpha) + 127) / 255;
              }));
}

}  // namespace
}  // namespace clgate::kernel_cases
