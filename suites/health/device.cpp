// A listed device answers the queries that its record is made from.
#include "fixtures/device/image_formats.hpp"
#include "fixtures/device/listing.hpp"
#include "fixtures/suite.hpp"

namespace clgate {
namespace {

CLGATE_SUITE(DeviceHealth, Case, Matrix("health/device/{case}").tier(Tier::smoke));

TEST_P(DeviceHealth, Queries) {
  const DeviceRecord again = describeDevice(device().platform, device().id).record;
  EXPECT_NE(again.name, "");
  EXPECT_NE(again.driver_version, "");
  EXPECT_TRUE(again.version.starts_with("OpenCL "));
  EXPECT_TRUE(again.capabilities.offers == device().record.capabilities.offers);
  EXPECT_TRUE(device().info<cl_bool>(CL_DEVICE_AVAILABLE));
}

TEST_P(DeviceHealth, ImageFormats) {
  const auto formats = describeImageFormats();
  journal::offer("image_formats", formats);
  EXPECT_EQ(!formats.empty(), device().has("images"));
}

}  // namespace
}  // namespace clgate
