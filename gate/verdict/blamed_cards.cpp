#include "gate/verdict/blamed_cards.hpp"

#include <fmt/format.h>

#include "core/functions/pci_address.hpp"
#include "core/system/text.hpp"

namespace clgate {
namespace {

constexpr size_t kMostNamedCards = 4;

std::set<std::string> blockedKeys(const Judgement& judgement) {
  std::set<std::string> keys;
  for (const Finding& finding : judgement.findings) {
    if (finding.effect != Verdict::blocked) continue;
    for (const auto& [key, cases] : finding.casesByDevice()) keys.insert(key);
  }
  return keys;
}

// The addresses of cards that only the bus tells of, and that are not among `named`.
std::vector<std::string> unlistedOnBus(const RunRecord& run, const DevicePointers& named) {
  std::vector<std::string> addresses;
  for (const Diagnosis& found : run.doctor) {
    if (found.link != Link::device || found.severity != Severity::broken) continue;
    std::ranges::copy_if(found.devices, std::back_inserter(addresses), [&](const std::string& address) {
      return std::ranges::none_of(
          named, [&](const auto* device) { return mayShareSlot(device->pci_address, address); });
    });
  }
  return addresses;
}

}  // namespace

std::string blamedCards(const RunRecord& run, const Judgement& judgement, const RunRecord* baseline,
                        const DevicePointers& gone) {
  if (judgement.verdict != Verdict::blocked) return "";
  const auto blocked = blockedKeys(judgement);
  std::vector<std::string> labels;
  DevicePointers blamed = gone;
  DevicePointers sound;
  for (const DeviceRecord& device : run.devices) {
    const bool isLost = std::ranges::count(device.cases, kDeviceWasLost, &CaseRecord::message) > 0;
    const bool isBlamed = isLost || blocked.contains(device.key);
    (isBlamed ? blamed : sound).push_back(&device);
    if (isBlamed) labels.push_back(labelAmong(listedDevices(run), device) + (isLost ? " (lost)" : ""));
  }
  for (const DeviceRecord* device : gone)
    labels.push_back(labelAmong(listedDevices(*baseline), *device) + " (gone)");
  const auto unlisted = unlistedOnBus(run, blamed);
  for (const std::string& address : unlisted) labels.push_back(firstLine(address) + " (gone)");

  const auto hasSoundSibling = [&](const DeviceRecord* device) {
    return std::ranges::count(sound, device->platform, &DeviceRecord::platform) > 0;
  };
  if (unlisted.empty() && std::ranges::none_of(blamed, hasSoundSibling)) return "";
  const size_t count = labels.size();
  labels.resize(std::min(count, kMostNamedCards));
  return fmt::format("on {} of {} devices: {}", count, count + sound.size(), someOf(labels, count));
}

}  // namespace clgate
