// The references for atomics and images, against values that were worked out by hand.
#include <gtest/gtest.h>

#include "fixtures/reference/image/sampling.hpp"
#include "suites/atomic/serial_order.hpp"

namespace clgate {
namespace {

TEST(SerialOrder, AcceptsAnyListingOfAPath) {
  EXPECT_EQ(atomic::unexplainedValue(5, 8, {{7, 8}, {5, 6}, {6, 6}, {6, 7}}), std::nullopt);
  EXPECT_EQ(atomic::unexplainedValue(5, 5, {{6, 5}, {5, 6}}), std::nullopt);
}

TEST(SerialOrder, FindsALostUpdate) { EXPECT_EQ(atomic::unexplainedValue(5, 6, {{5, 6}, {5, 6}}), 5U); }

TEST(SerialOrder, FindsAWrongFinalValue) { EXPECT_EQ(atomic::unexplainedValue(5, 9, {{5, 6}}), 9U); }

TEST(SerialOrder, FindsValuesThatOnlyExplainEachOther) {
  EXPECT_EQ(atomic::unexplainedValue(5, 6, {{5, 6}, {8, 9}, {9, 8}}), 8U);
}

double middleOf(const image::Interval& interval) { return (interval.low + interval.high) / 2; }

// Four pixels whose reds are 1 to 4, and a border of 0.
double redAt(cl_addressing_mode addressing, bool linear, bool normalized, float x) {
  image::SampledImage row{{4, 1, 1}, 1, false};
  for (const double red : {1, 2, 3, 4}) row.texels.emplace_back()[0] = {red, red};
  return middleOf(sampled(row, {addressing, linear, normalized}, {x})[0]);
}

TEST(Sampling, Addresses) {
  EXPECT_EQ(redAt(CL_ADDRESS_CLAMP, false, false, -0.25F), 0);
  EXPECT_EQ(redAt(CL_ADDRESS_CLAMP_TO_EDGE, false, false, 9), 4);
  EXPECT_EQ(redAt(CL_ADDRESS_REPEAT, false, true, -0.125F), 4);
  EXPECT_EQ(redAt(CL_ADDRESS_MIRRORED_REPEAT, false, true, -0.375F), 2);
  EXPECT_EQ(redAt(CL_ADDRESS_MIRRORED_REPEAT, false, true, 1.125F), 4);
}

TEST(Sampling, Filters) {
  EXPECT_EQ(redAt(CL_ADDRESS_NONE, true, false, 1.75F), 2.25);
  EXPECT_EQ(redAt(CL_ADDRESS_CLAMP, true, false, 4), 2);
  EXPECT_EQ(redAt(CL_ADDRESS_REPEAT, true, true, 0), 2.5);
}

TEST(Texels, OrdersAndScales) {
  const auto read = [](cl_image_format format, std::vector<uint8_t> bytes, size_t component) {
    return middleOf(
        image::texelOf(*pixelFormat(format), bytes.data(), image::ReadPrecision::full)[component]);
  };
  EXPECT_NEAR(read({CL_BGRA, CL_UNORM_INT8}, {0, 0, 51, 0}, 0), 0.2, 1e-9);
  EXPECT_EQ(read({CL_R, CL_SNORM_INT8}, {0x80}, 0), -1);
  EXPECT_EQ(read({CL_R, CL_SIGNED_INT8}, {0x80}, 3), 1);
  EXPECT_EQ(read({CL_INTENSITY, CL_HALF_FLOAT}, {0x00, 0x38}, 3), 0.5);
  EXPECT_NEAR(read({CL_sRGBA, CL_UNORM_INT8}, {128, 0, 0, 0}, 0), 0.21586, 1e-4);
}

}  // namespace
}  // namespace clgate
