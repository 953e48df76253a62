// Each way to lose a device or a capability, and to match devices.
#include "tests/unit/runs.hpp"

namespace clgate {
namespace {

DeviceRecord card(const std::string& uuid, Outcome outcome = pass) {
  DeviceRecord device = sampleDevice(uuid, {sampleCase(outcome)});
  device.uuid = uuid;
  return device;
}

DeviceRecord cpu(const std::string& cpuName = "Processor") {
  DeviceRecord device = sampleDevice(cpuName);
  device.name = cpuName;
  device.type = "cpu";
  device.platform = device.platform_vendor = "PoCL";
  device.driver_version = "5.0";
  return device;
}

TEST(LostCapability, OfEachKindBlocks) {
  const RunRecord before = runOn({sampleDevice()});
  for (const auto& [kind, names] : before.devices[0].capabilities.offers) {
    RunRecord now = before;
    now.devices[0].capabilities.offers[kind].clear();
    EXPECT_EQ(ruled(before, now), "blocked lost") << kind;
    EXPECT_EQ(ruled(now, before), "approved") << kind;
    EXPECT_EQ(ruled(before, now, {.waivers = {{.capabilities = {*names.begin()}}}}), "approved waived")
        << kind;
    now.devices[0].capabilities.offers.erase(kind);
    EXPECT_EQ(ruled(before, now), "blocked lost") << kind;
  }
}

TEST(LostCapability, OnlyMemoryHasATolerance) {
  const RunRecord before = runOn({sampleDevice()});
  RunRecord now = before;
  now.devices[0].capabilities.memory["global_memory_bytes"] = 750;
  EXPECT_EQ(ruled(before, now), "approved");
  EXPECT_EQ(ruled(before, now, {.memoryTolerance = 0.1}), "blocked lost");
  now.devices[0].capabilities.limits["work_group_size"] = 1023;
  EXPECT_EQ(judge(&before, now, {}).findings.at(0).cause, "a limit has shrunk: work_group_size 1024 -> 1023");
}

TEST(LostCapability, ALittleLessMemoryMayHalveWhatIsRoundedFromIt) {
  RunRecord before = runOn({sampleDevice()});
  RunRecord now = before;
  before.devices[0].capabilities.limits["image2d_width"] = 16384;
  now.devices[0].capabilities.limits["image2d_width"] = 8192;
  EXPECT_EQ(ruled(before, now), "blocked lost");
  now.devices[0].capabilities.memory["global_memory_bytes"] = 900;
  EXPECT_EQ(ruled(before, now), "approved");
}

TEST(LostCapability, OnlyACpusMemoryFollowsWhatTheHostHasFree) {
  for (const DeviceRecord& device : {cpu(), card("1")}) {
    RunRecord before = runOn({device});
    before.host.memory_bytes = before.host.free_memory_bytes = 8000;
    RunRecord now = before;
    now.devices[0].capabilities.memory["global_memory_bytes"] = 500;
    EXPECT_EQ(ruled(before, now), "blocked lost");
    now.host.free_memory_bytes = 4000;
    EXPECT_EQ(ruled(before, now), device.type == "cpu" ? "approved" : "blocked lost");
  }
}

TEST(DeviceMatching, OneTestedCardSpeaksForItsTwins) {
  RunRecord before = runOn({card("1", fail)});
  EXPECT_EQ(ruled(before, runOn({card("1", fail), card("2", fail)})), "approved unchanged");
  before.untested_devices = {card("2")};
  before.untested_devices[0].cases.clear();
  EXPECT_EQ(ruled(before, runOn({card("3", fail), card("4", crash)})), "blocked changed unchanged");
  EXPECT_EQ(ruled(before, runOn({card("2", fail)})), "blocked gone unchanged");
}

TEST(GoneDevice, Blocks) {
  EXPECT_EQ(ruled(runOn({card("1"), cpu()}), runOn({cpu()})), "blocked gone");
  EXPECT_EQ(ruled(runOn({card("1"), card("2")}), runOn({card("2")})), "blocked gone");
  EXPECT_EQ(ruled(runOn({card("1"), card("2")}), runOn({card("3")})), "blocked gone");
  EXPECT_EQ(ruled(runOn({card("1")}), runOn({cpu()})), "blocked gone warning");
  EXPECT_EQ(ruled(runOn({card("1")}), runOn({})), "blocked no_device gone");
}

TEST(GoneDevice, IsNotHiddenByAnotherModel) {
  DeviceRecord other = card("2");
  other.name = "Bigger card";
  other.capabilities.limits["compute_units"] = 200;
  EXPECT_EQ(ruled(runOn({card("1")}), runOn({other})), "blocked gone warning");
}

TEST(GoneDevice, IsNotOneThatWasOnlyNotSelected) {
  RunRecord now = runOn({card("1")});
  now.untested_devices = {cpu()};
  EXPECT_EQ(ruled(runOn({cpu(), card("1")}), now), "approved warning");
}

TEST(DeviceMatching, FollowsIdenticalCardsThroughAChangedOrder) {
  const RunRecord before = runOn({card("1", fail), card("2")});
  EXPECT_EQ(ruled(before, runOn({card("2"), card("1", fail)})), "approved unchanged");
  EXPECT_EQ(ruled(before, runOn({card("2", fail), card("1")})), "blocked regressed fixed");
}

TEST(DeviceMatching, TakesAnotherHostOfTheSameKind) {
  const RunRecord before = runOn({card("1"), card("2"), cpu()});
  EXPECT_EQ(ruled(before, runOn({cpu(), card("3"), card("4")})), "approved");
  EXPECT_EQ(ruled(before, runOn({cpu(), card("3"), card("4", fail)})), "blocked regressed");
}

TEST(DeviceMatching, FollowsARename) {
  EXPECT_EQ(ruled(runOn({cpu("pthread-x"), card("1")}), runOn({card("1"), cpu("cpu-x")})), "approved");
}

TEST(DeviceMatching, GivesNoVerdictWhereItIsAmbiguous) {
  EXPECT_EQ(ruled(runOn({card("1", fail), card("2")}), runOn({card("3", fail), card("4")})),
            "none ambiguous");
  EXPECT_EQ(ruled(runOn({cpu("a"), cpu("b")}), runOn({cpu("c"), cpu("d")})), "none ambiguous");
}

DeviceRecord placedCard(const std::string& address, uint64_t units = 132) {
  DeviceRecord device = sampleDevice(address);
  device.pci_address = address;
  device.capabilities.limits["compute_units"] = units;
  return device;
}

TEST(DeviceMatching, TakesPartitionsForNeitherALossNorTheWholeCard) {
  const RunRecord whole = runOn({placedCard("23:00.0", 304)});
  const RunRecord halves = runOn({placedCard("23:00.0", 152), placedCard("23:00.1", 152)});
  EXPECT_EQ(ruled(whole, halves), "none incomparable");
  EXPECT_EQ(ruled(halves, whole), "none incomparable");
  EXPECT_EQ(ruled(halves, runOn({placedCard("23:00.0", 152)})), "blocked gone");
  EXPECT_EQ(ruled(whole, runOn({placedCard("23:00.0", 152)})), "blocked lost");
}

TEST(DeviceMatching, JudgesTheDivisionOfEachCardByItself) {
  const DeviceRecord whole = placedCard("23:00.0", 304);
  const RunRecord mixed = runOn({whole, placedCard("a3:00.0", 152), placedCard("a3:00.1", 152)});
  EXPECT_EQ(ruled(mixed, runOn({whole, placedCard("a3:00.0", 304)})), "none incomparable");
  EXPECT_EQ(ruled(mixed, runOn({placedCard("a3:00.0", 304)})), "blocked gone incomparable");
  EXPECT_EQ(ruled(mixed, runOn({whole, placedCard("a3:00.0", 140), placedCard("a3:00.1", 140)})),
            "blocked lost");
}

TEST(GoneDevice, IsNotOneThatTheFirstReleaseListedTwice) {
  RunRecord before = runOn({card("1"), card("1")});
  before.clgate_version = "0.1.0";
  EXPECT_EQ(ruled(before, runOn({card("1")})), "approved");
  before.devices[1].uuid = "2";
  EXPECT_EQ(ruled(before, runOn({card("1")})), "blocked gone");
}

TEST(Expectations, CountACardOnceUnderTwoDrivers) {
  const Policy two{.expectations = {Expectation::parse("gpu:2")}};
  DeviceRecord again = placedCard("0000:23:00.0");
  again.platform = "rusticl";
  EXPECT_EQ(ruled(nullptr, runOn({placedCard("23:00.0"), again}), two), "blocked unexpected");
  again.pci_address = "0000:a3:00.0";
  EXPECT_EQ(ruled(nullptr, runOn({placedCard("23:00.0"), again}), two), "approved");
}

TEST(Expectations, ACpuDriverDoesNotStandInForTheGpu) {
  const RunRecord both = runOn({cpu(), card("1")});
  EXPECT_EQ(ruled(nullptr, both, {.anyDriver = "1.*"}), "approved");
  EXPECT_EQ(ruled(nullptr, both, {.anyDriver = "5.*"}), "blocked unexpected");
  EXPECT_EQ(ruled(nullptr, runOn({cpu()}), {.expectations = {Expectation::parse("card")}}),
            "blocked unexpected");
  EXPECT_EQ(ruled(nullptr, both, {.expectations = {{.device = "gpu", .capabilities = {"fp64"}}}}),
            "approved");
  EXPECT_EQ(ruled(nullptr, both, {.expectations = {{.device = "gpu", .capabilities = {"svm"}}}}),
            "blocked unexpected");
}

TEST(Expectations, OnlyTrailingDigitsAreACount) {
  EXPECT_EQ(Expectation::parse("gfx90a:xnack-:4").device, "gfx90a:xnack-");
  EXPECT_EQ(Expectation::parse("gfx90a:xnack-:4").count, 4);
  EXPECT_EQ(Expectation::parse("gfx90a:xnack-").count, 1);
  EXPECT_EQ(Expectation::parse("*H100").device, "*H100");
  EXPECT_THROW(Expectation::parse("card:0"), std::runtime_error);
}

}  // namespace
}  // namespace clgate
