// A listed device answers the queries that its record is made from.
#include "fixtures/device/capabilities.hpp"
#include "fixtures/device/image_formats.hpp"
#include "fixtures/suite.hpp"

namespace clgate {
namespace {

CLGATE_SUITE(DeviceHealth, Case, Matrix("health/device/{case}").tier(Tier::smoke));

TEST_P(DeviceHealth, Queries) {
  EXPECT_NE(queryText(clGetDeviceInfo, device().id, CL_DEVICE_NAME), "");
  EXPECT_NE(queryText(clGetDeviceInfo, device().id, CL_DRIVER_VERSION), "");
  EXPECT_TRUE(device().info<cl_bool>(CL_DEVICE_AVAILABLE));
  EXPECT_EQ(queryCapabilities(device()).offers, device().record.capabilities.offers);
}

TEST_P(DeviceHealth, ImageFormats) {
  const auto formats = describeImageFormats();
  journal::offer("image_formats", formats);
  EXPECT_EQ(!formats.empty(), device().has("images"));
}

}  // namespace
}  // namespace clgate
