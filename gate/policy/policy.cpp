#include "gate/policy/policy.hpp"

#include <charconv>

#include "core/system/text.hpp"
#include "gate/policy/policy_text.hpp"

namespace clgate {
namespace {

constexpr int64_t kMostDevices = 4096;
const std::vector<std::string_view> kPolicyKeys{"expect",         "waiver",        "memory_tolerance",
                                                "block_slowdown", "show_slowdown", "leak_bytes",
                                                "same_bits",      "card_memory"};

Expectation readExpectation(const TomlTable& table) {
  table.allowOnly({"device", "count", "driver", "capabilities"});
  return {.device = table.text("device", "*"),
          .count = static_cast<size_t>(table.whole("count", 1, 1, kMostDevices)),
          .driver = table.text("driver", "*"),
          .capabilities = table.texts("capabilities")};
}

Waiver readWaiver(const TomlTable& table) {
  auto bounds =
      FailureBounds::read(table, {"cases", "capabilities", "setup", "device", "driver", "reason", "expires",
                                  "most_slowdown", "most_leak", "least", "build_errors", "narrower"});
  const auto figure = [&](const char* key) {
    return table.has(key) ? std::optional(table.number(key, 0, 0, ErrorSize::kEndless)) : std::nullopt;
  };
  Waiver waiver{.cases = table.texts("cases"),
                .capabilities = table.texts("capabilities"),
                .device = table.text("device", "*"),
                .driver = table.text("driver", "*"),
                .reason = table.text("reason"),
                .expires = table.date("expires"),
                .where = table.where(),
                .setUp = table.texts("setup"),
                .bounds = std::move(bounds),
                .mostSlowdown = figure("most_slowdown"),
                .mostLeak = figure("most_leak"),
                .least = figure("least"),
                .buildErrors = table.texts("build_errors")};
  for (const TomlTable& entry : table.tables("narrower")) {
    if (entry.has("signatures")) entry.reject("signatures", R"("signatures" belongs to the waiver itself)");
    waiver.narrower[entry.text("case")] = FailureBounds::read(entry, {"case"});
  }
  if (table.has("signatures") && waiver.bounds.signatures.empty())
    table.reject("signatures", R"("signatures" is empty; to waive every fault of the cases, leave it out)");
  if (waiver.cases.empty() && waiver.capabilities.empty() && waiver.setUp.empty()) {
    table.reject("", R"(a waiver needs "cases", "capabilities" or "setup")");
  }
  if (!waiver.setUp.empty() && (table.has("device") || table.has("driver")))
    table.reject("setup", R"("setup" is about the machine, so "device" and "driver" cannot narrow it)");
  return waiver;
}

}  // namespace

bool deviceMatches(const std::string& pattern, const DeviceRecord& device) {
  // As plain text too: names hold brackets, and keys are not for globbing.
  return pattern == device.name || pattern == device.key || globMatchesAnyCase(pattern, device.name) ||
         globMatchesAnyCase(pattern, device.platform) ||
         (!device.board.empty() && globMatchesAnyCase(pattern, device.board)) ||
         (pattern.find_first_of("*?[") == std::string::npos && globMatchesAnyCase(pattern, device.type));
}

// Device names hold colons too, as in "gfx90a:sramecc+:xnack-".
Expectation Expectation::parse(const std::string& option) {
  const size_t colon = option.rfind(':');
  if (colon == std::string::npos || colon != option.find_last_not_of("0123456789")) return {.device = option};
  Expectation expected{.device = option.substr(0, colon), .count = 0};
  std::from_chars(&option[colon + 1], &option[option.size()], expected.count);
  if (expected.count == 0)
    throw std::runtime_error("--expect-device " + option + ": the count must be 1 or more");
  return expected;
}

bool Waiver::excuses(const CaseRecord& record, const std::string& signature) const {
  const std::string error = buildErrorOf(record);
  return (bounds.signatures.empty() || anyGlobMatches(bounds.signatures, signature)) &&
         (buildErrors.empty() || error.empty() || anyGlobMatches(buildErrors, error)) &&
         bounds.excess(record, signature).empty() &&
         (!narrower.contains(record.id) || narrower.at(record.id).excess(record, signature).empty());
}

const Waiver* Policy::waiverFor(const DeviceRecord& tested,
                                const std::function<bool(const Waiver&)>& covers) const {
  const auto found = std::ranges::find_if(waivers, [&](const Waiver& waiver) {
    return !hasExpired(waiver) && deviceMatches(waiver.device, tested) &&
           globMatchesAnyCase(waiver.driver, tested.driver_version) && covers(waiver);
  });
  return found == waivers.end() ? nullptr : &*found;
}

const Waiver* Policy::waiverForSetUp(const std::string& title) const {
  const auto found = std::ranges::find_if(waivers, [&](const Waiver& waiver) {
    return !hasExpired(waiver) && anyGlobMatches(waiver.setUp, title);
  });
  return found == waivers.end() ? nullptr : &*found;
}

Policy readPolicy(const TomlTable& table) {
  table.allowOnly(kPolicyKeys);
  Policy policy;
  policy.memoryTolerance = table.number("memory_tolerance", policy.memoryTolerance, 0, 1);
  policy.blockingSlowdown = table.number("block_slowdown", policy.blockingSlowdown, 1.05, 1000);
  policy.shownSlowdown = table.number("show_slowdown", policy.shownSlowdown, 1.05, 1000);
  policy.leakBytes = table.number("leak_bytes", policy.leakBytes, 0, 1e9);
  policy.sameBits = table.texts("same_bits");
  policy.cardMemory = table.number("card_memory", 0, 0.01, 0.95);
  for (const auto& entry : table.tables("expect")) policy.expectations.push_back(readExpectation(entry));
  for (const auto& entry : table.tables("waiver")) policy.waivers.push_back(readWaiver(entry));
  policy.text = policyText(policy);
  return policy;
}

Policy loadPolicy(const fs::path& file) {
  const auto table = TomlTable::load(file);
  Policy policy = readPolicy(table);
  // A file that sets nothing is what a failed copy or template leaves.
  if (std::ranges::none_of(kPolicyKeys, [&](std::string_view key) { return table.has(key); }))
    throw std::runtime_error(file.string() +
                             " is empty, so it is no policy; to run without one, leave out --policy");
  return policy;
}

}  // namespace clgate
