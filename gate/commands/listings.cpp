#include <fmt/format.h>
#include <fmt/ranges.h>

#include <iostream>
#include <nlohmann/json.hpp>

#include "core/records/json.hpp"
#include "core/records/user_cases.hpp"
#include "core/system/text.hpp"
#include "gate/commands/commands.hpp"
#include "gate/report/reports.hpp"
#include "gate/report/wording.hpp"
#include "gate/supervise/discovery.hpp"
#include "gate/supervise/interrupt.hpp"
#include "gate/verdict/expectations.hpp"
#include "gate/verdict/judge.hpp"

namespace clgate {
namespace {

void printDevice(const DeviceRecord& device) {
  const auto yesOrNo = [&](const char* feature) { return device.capabilities.has(feature) ? "yes" : "no"; };
  const auto& il = device.capabilities.offers.at("il_versions");
  std::cout << fmt::format("{}{}{}\n  {}, {}, driver {}, key {}\n  {}\n  fp64: {}, images: {}, IL: {}\n",
                           firstLine(device.name), inBrackets(firstLine(device.board)),
                           device.pci_address.empty() ? "" : " at " + device.pci_address, device.type,
                           firstLine(device.platform), firstLine(device.driver_version), device.key,
                           firstLine(device.version), yesOrNo("fp64"), yesOrNo("images"),
                           il.empty() ? "none" : firstLine(fmt::format("{}", fmt::join(il, " "))));
}

}  // namespace

int devicesCommand(bool asJson) {
  const DeviceList list = DeviceDiscovery().await(3 * kLeastStartLimit);
  if (wasInterrupted()) throw std::runtime_error("interrupted");
  if (asJson) {
    Json json = list;
    for (Json& device : json["devices"]) device.erase("cases");
    std::cout << dump(json, 1) << "\n";
  } else {
    std::ranges::for_each(list.devices, printDevice);
  }
  const auto findings = checkMachine({.listing_problems = list.problems, .devices = list.devices}, {});
  for (const Finding& finding : findings) {
    (asJson ? std::cerr : std::cout) << verdictLine(Verdict::blocked, finding.cause) << "\n";
  }
  return static_cast<int>(findings.empty() ? Verdict::approved : Verdict::blocked);
}

int casesCommand(const Selection& selection) {
  for (const PlannedCase& planned : discoverCases(selection.cases)) {
    if (selects(selection, planned.id, planned.tier) && globMatches(selection.filter, planned.id)) {
      std::cout << planned.id << "\n";
    }
  }
  return 0;
}

int checkCasesCommand(const std::string& folder) {
  size_t count = 0;
  for (const PlannedCase& planned : discoverCases(folder)) {
    if (!isUserCase(planned.id)) continue;
    std::cout << planned.id << "\n";
    ++count;
  }
  std::cout << "OK: " << counted(count, "case") << ", no problem\n";
  return 0;
}

}  // namespace clgate
