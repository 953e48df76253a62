// The signatures that release 0.1.0 stored for these checks. Never edit one.
#include <gtest/gtest.h>

#include "fixtures/journal/named_checks.hpp"

namespace clgate {
namespace {

TEST(StoredSignatures, StayAsReleased) {
  EXPECT_STREQ(kSuggestedSizeIsPositive.signature, "Expected: (a.local.at(axis)) > (0U)");
  EXPECT_STREQ(kSuggestedSizeDividesRange.signature,
               "Expected equality of these values: range.at(axis) % a.local.at(axis)");
  EXPECT_STREQ(kSuggestionStaysInItsAxes.signature, "Expected equality of these values: a.local[3]");
  EXPECT_STREQ(kSuggestedGroupFits.signature,
               "Expected: (a.local[0] * a.local[1] * a.local[2]) <= (a.largestGroup())");
  EXPECT_STREQ(kSuggestedGroupIsRequiredOne.signature,
               "Expected equality of these values: (SizeTriple{a.local[0], a.local[1], a.local[2]})");
  EXPECT_STREQ(kPreferredMultipleIsPositive.signature,
               "Expected: (query<size_t>(clGetKernelWorkGroupInfo, made(), device().id, 0x11B3)) >= (1U)");
  EXPECT_STREQ(kDeviceHasName.signature, R"x(Expected: (again.name) != (""))x");
  EXPECT_STREQ(kDriverHasVersion.signature, R"x(Expected: (again.driver_version) != (""))x");
  EXPECT_STREQ(kVersionHasPrefix.signature, R"x(Value of: again.version.starts_with("OpenCL "))x");
  EXPECT_STREQ(kCapabilitiesAreSteady.signature,
               "Value of: again.capabilities.offers == device().record.capabilities.offers");
  EXPECT_STREQ(kDeviceIsAvailable.signature, "Value of: device().info<cl_bool>(0x1027)");
  EXPECT_STREQ(kFormatsFollowImageSupport.signature, "Expected equality of these values: !formats.empty()");
  EXPECT_STREQ(kShortListCountsAllFormats.signature, "Expected equality of these values: count");
  EXPECT_STREQ(kShortListIsFilled.signature, "Expected: (first[0].image_channel_order) != (0U)");
  EXPECT_STREQ(kShortListIsNotOverrun.signature,
               "Expected equality of these values: first[1].image_channel_order");
  EXPECT_STREQ(kMappedRowPitchHoldsRow.signature, "Expected: (rowPitch) >= (rowBytes)");
  EXPECT_STREQ(kMappedSlicePitchHoldsSlice.signature,
               "Expected: (slicePitch) >= (rowPitch * std::max<size_t>(image.description.image_height, 1))");
  EXPECT_STREQ(kMappedSlicePitchIsZero.signature, "Expected equality of these values: slicePitch");
  EXPECT_STREQ(kFarSubBufferKeepsOffset.signature,
               "Expected equality of these values: part.handle.getInfo<0x1108>()");
  EXPECT_STREQ(kEmptyPipeRefusesRead.signature, "Expected: (codes[0]) < (0)");
  EXPECT_STREQ(kFreeCallbackRunsOnce.signature, "Expected equality of these values: calls->count.load()");
  EXPECT_STREQ(kFreeCallbackGetsQueue.signature, "Value of: calls->queue == queue()()");
  EXPECT_STREQ(kFreeCallbackGetsPointers.signature, "Value of: calls->pointers == pointers");
  EXPECT_STREQ(kSharedCounterKeepsAdditions.signature, "Expected equality of these values: counter->load()");
}

TEST(StoredSignatures, AreWhatAFailedCheckReports) {
  journal::clear();
  kMappedRowPitchHoldsRow.expect(true);
  kMappedRowPitchHoldsRow.expect(false, "0");
  const auto failures = journal::entries().failures;
  ASSERT_EQ(failures.size(), 1U);
  EXPECT_EQ(failures[0].signature, "Expected: (rowPitch) >= (rowBytes)");
  EXPECT_EQ(failures[0].message, "a mapping's row pitch is less than a row: 0");
}

}  // namespace
}  // namespace clgate
