#include "gate/verdict/expectations.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/system/text.hpp"
#include "gate/verdict/card_identity.hpp"

namespace clgate {
namespace {

Finding unmet(std::string cause, std::string deviceKey = "") {
  return {FindingKind::unexpected, Verdict::blocked, std::move(deviceKey), std::move(cause)};
}

Finding wrongDriver(const DeviceRecord& device, const std::string& pattern) {
  return unmet(fmt::format("the driver is {}, expected {}", device.driver_version, pattern), device.key);
}

void checkExpectation(const RunRecord& run, const Expectation& expected, std::vector<Finding>& findings) {
  DevicePointers matching;
  for (const DeviceRecord& device : run.devices) {
    if (!deviceMatches(expected.device, device)) continue;
    matching.push_back(&device);
    if (!globMatchesAnyCase(expected.driver, device.driver_version)) {
      findings.push_back(wrongDriver(device, expected.driver));
    }
    for (const std::string& capability : expected.capabilities) {
      if (device.capabilities.has(capability)) continue;
      findings.push_back(
          unmet("the policy requires " + capability + ", which is not advertised", device.key));
    }
  }
  const size_t count = distinctDeviceCount(matching);
  if (count >= expected.count) return;
  findings.push_back(unmet(fmt::format("expected {} matching \"{}\", tested {}",
                                       counted(expected.count, "device"), expected.device, count)));
}

// A CPU driver must not stand in for a GPU's, and another vendor's GPU must not block an upgrade that
// succeeded.
void checkAnyDriver(const RunRecord& run, const std::string& pattern, std::vector<Finding>& findings) {
  const bool onlyCpus =
      std::ranges::all_of(run.devices, [](const auto& device) { return device.type == "cpu"; });
  const auto counts = [&](const DeviceRecord& device) { return onlyCpus || device.type != "cpu"; };
  const auto upgraded = [&](const DeviceRecord& device) {
    return counts(device) && globMatchesAnyCase(pattern, device.driver_version);
  };
  const auto first = std::ranges::find_if(run.devices, upgraded);
  for (const DeviceRecord& device : run.devices) {
    const bool meant = first == run.devices.end() || first->platform == device.platform;
    if (meant && counts(device) && !upgraded(device)) findings.push_back(wrongDriver(device, pattern));
  }
}

}  // namespace

std::vector<Finding> checkMachine(const RunRecord& run, const Policy& policy) {
  std::vector<Finding> findings;
  for (const std::string& problem : run.listing_problems) {
    findings.push_back({FindingKind::no_device, Verdict::blocked, "", problem});
  }
  if (findings.empty() && run.devices.empty() && run.untested_devices.empty()) {
    findings.push_back({FindingKind::no_device, Verdict::blocked, "", "the loader lists no OpenCL device"});
  }
  for (const Expectation& expected : policy.expectations) checkExpectation(run, expected, findings);
  if (!policy.anyDriver.empty()) checkAnyDriver(run, policy.anyDriver, findings);
  return findings;
}

std::vector<Ruling> ruleOnSetUp(const RunRecord& run, const Policy& policy) {
  // The run is then blocked already, and the doctor only explains it.
  if (!run.listing_problems.empty() || (run.devices.empty() && run.untested_devices.empty())) return {};
  std::vector<Ruling> rulings;
  if (!run.doctor_error.empty())
    rulings.push_back(
        {FindingKind::not_run, Verdict::none, "the set-up could not be checked: " + run.doctor_error});
  for (const Diagnosis& found : run.doctor) {
    if (!found.keepsADeviceAway()) continue;
    if (const Waiver* waiver = policy.waiverForSetUp(found.title)) {
      rulings.push_back(waivedBy(*waiver, {FindingKind::unhealthy}));
      rulings.back().cause += ": " + found.title;
    } else {
      rulings.push_back({FindingKind::unhealthy, Verdict::blocked, found.title, nullptr,
                         fmt::format("{}", fmt::join(found.observed, "\n"))});
    }
  }
  return rulings;
}

}  // namespace clgate
