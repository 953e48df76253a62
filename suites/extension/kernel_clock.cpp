// cl_khr_kernel_clock. A clock may have any rate and may wrap around, so only its direction is judged.
#include "suites/extension/extension.hpp"

namespace clgate::extension_cases {
namespace {

struct ClockScope {
  std::string name;
  cl_bitfield bit;
};

const std::vector<ClockScope> kClockScopes{{"device", 1 << 0}, {"work_group", 1 << 1}, {"sub_group", 1 << 2}};

// The work between the readings is on volatile memory, so that a compiler keeps it.
constexpr const char* kClockSource = R"(
kernel void read_clock(global ulong* readings, volatile global uint* work) {
  const size_t i = get_global_id(0);
  readings[3 * i] = READ();
  for (int round = 0; round < 20000; ++round) work[i] = work[i] * 3 + 1;
  const uint2 halves = READ_HALVES();
  readings[3 * i + 1] = upsample(halves.hi, halves.lo);
  for (int round = 0; round < 20000; ++round) work[i] = work[i] * 3 + 1;
  readings[3 * i + 2] = READ();
})";

bool offersClock(const ClockScope& scope) {
  require("cl_khr_kernel_clock");
  return (deviceInfo().value<cl_bitfield>({0x1076, "CL_DEVICE_KERNEL_CLOCK_CAPABILITIES_KHR"}) & scope.bit) !=
         0;
}

CLGATE_SUITE(ExtensionClockFeatures, Case, Matrix("extension/cl_khr_kernel_clock/{case}"));

TEST_P(ExtensionClockFeatures, FeaturesAgreeWithQueries) {
  std::map<std::string, bool> features;
  for (const ClockScope& scope : kClockScopes)
    features["__opencl_c_kernel_clock_scope_" + scope.name] = offersClock(scope);
  expectFeatureMacros(features);
}

CLGATE_SUITE(ExtensionClock, TableCase<ClockScope>,
             Matrix("extension/cl_khr_kernel_clock/{case}/{row}").rows(kClockScopes));

TEST_P(ExtensionClock, Advances) {
  constexpr size_t kItems = 64;
  if (!offersClock(row())) unsupported("a clock of the scope " + row().name);
  require("int64");

  const std::string options = fmt::format("{0} -DREAD=clock_read_{1} -DREAD_HALVES=clock_read_hilo_{1}",
                                          newestLanguageOption(300), row().name);
  auto readings = poisoned<cl_ulong>(3 * kItems);
  std::vector<cl_uint> work(kItems);
  kernel(program(Source{kClockSource}, {{"read_clock", 2}}, options))
      .global(kItems)
      .local(1)
      .run(readings, work);
  size_t advanced = 0;
  size_t inOrder = 0;
  for (size_t i = 0; i < kItems; ++i) {
    // Differences from the first reading, which wrap around as the clock does.
    const cl_ulong middle = readings[3 * i + 1] - readings[3 * i];
    const cl_ulong last = readings[3 * i + 2] - readings[3 * i];
    if (last != 0) ++advanced;
    if (middle <= last && last <= INT64_MAX) ++inOrder;
  }
  EXPECT_THAT(advanced, OrFail(Gt(0U), "the clock stands still"));
  // A work-item may move to a core whose clock is behind.
  EXPECT_THAT(inOrder, OrFail(Gt(kItems / 2), "most readings of the clock are out of order"));
}

}  // namespace
}  // namespace clgate::extension_cases
