// A listed device answers the queries that its record is made from.
#include "fixtures/device/image_formats.hpp"
#include "fixtures/device/listing.hpp"
#include "fixtures/journal/named_checks.hpp"
#include "suites/suite.hpp"

namespace clgate::health_cases {
namespace {

CLGATE_SUITE(DeviceHealth, Case, Matrix("health/device/{case}").tier(Tier::smoke));

TEST_P(DeviceHealth, Queries) {
  const DeviceRecord again = describeDevice(device().platform, device().id).record;
  kDeviceHasName.expect(!again.name.empty());
  kDriverHasVersion.expect(!again.driver_version.empty());
  kVersionHasPrefix.expect(again.version.starts_with("OpenCL "), again.version);
  kCapabilitiesAreSteady.expect(again.capabilities.offers == device().record.capabilities.offers);
  EXPECT_THAT(device().info<cl_bool>(CL_DEVICE_AVAILABLE), OrFail(Ne(CL_FALSE), kDeviceIsAvailable));
}

TEST_P(DeviceHealth, ImageFormats) {
  const auto formats = describeImageFormats();
  journal::offer("image_formats", formats);
  kFormatsFollowImageSupport.expect(formats.empty() != device().has("images"),
                                    fmt::format("{} are listed", formats.size()));
}

}  // namespace
}  // namespace clgate::health_cases
