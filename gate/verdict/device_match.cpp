#include "gate/verdict/device_match.hpp"

#include <fmt/format.h>

#include <functional>

#include "core/functions/pci_address.hpp"
#include "gate/vendors/vendors.hpp"
#include "gate/verdict/card_identity.hpp"

namespace clgate {
namespace {

using Devices = DevicePointers;
// Devices with the same likeness are candidates for each other. An empty one says nothing.
using Likeness = std::string (*)(const DeviceRecord&);

std::string located(const std::string& place, const std::string& rest) {
  return place.empty() ? "" : place + rest;
}
std::string model(const DeviceRecord& device) { return '\n' + device.platform + '\n' + device.name; }

// A renamed GPU keeps its compute units, while another model has other ones. A host has one kind of CPU.
std::string family(const DeviceRecord& device) {
  const auto& limits = device.capabilities.limits;
  const bool sized = device.type != "cpu" && limits.contains("compute_units");
  return fmt::format("\n{}\n{}", device.type, sized ? limits.at("compute_units") : 0);
}

// From the surest to the loosest.
constexpr auto kLikenesses = std::to_array<Likeness>({
    [](const DeviceRecord& it) { return located(it.uuid, it.pci_address + model(it) + it.driver_version); },
    [](const DeviceRecord& it) { return located(it.uuid, it.pci_address + it.platform); },
    [](const DeviceRecord& it) { return located(it.uuid, it.platform); },
    [](const DeviceRecord& it) { return located(it.pci_address, model(it)); },
    [](const DeviceRecord& it) { return model(it) + '\n' + it.driver_version; },
    model,
    [](const DeviceRecord& it) { return located(it.pci_address, it.platform + family(it)); },
    [](const DeviceRecord& it) { return it.platform + family(it); },
    [](const DeviceRecord& it) { return located(it.platform_vendor, family(it)); },
});

bool sameResults(const DeviceRecord* one, const DeviceRecord* other) {
  const auto alike = [](const CaseRecord& left, const CaseRecord& right) {
    return left.id == right.id && left.outcome == right.outcome && left.signatures == right.signatures;
  };
  return one->capabilities.offers == other->capabilities.offers &&
         one->capabilities.limits == other->capabilities.limits &&
         std::ranges::equal(one->cases, other->cases, alike);
}

bool sameModel(const DeviceRecord* one, const DeviceRecord* other) {
  return model(*one) == model(*other) && one->driver_version == other->driver_version;
}

bool allLikeTheFirst(const Devices& devices, bool (*alike)(const DeviceRecord*, const DeviceRecord*)) {
  return std::ranges::all_of(devices, std::bind_front(alike, devices.front()));
}

struct Candidates {
  Devices before;
  Devices now;

  // Whichever way they are paired, the verdict is the same.
  bool interchangeable() const {
    return allLikeTheFirst(before, sameModel) && allLikeTheFirst(before, sameResults) &&
           allLikeTheFirst(now, sameModel);
  }
};

// Those with a device on both sides.
std::vector<Candidates> groupBy(Likeness likeness, const Candidates& unmatched) {
  std::map<std::string, Candidates> byLikeness;
  for (const auto* device : unmatched.before) byLikeness[likeness(*device)].before.push_back(device);
  for (const auto* device : unmatched.now) byLikeness[likeness(*device)].now.push_back(device);
  std::vector<Candidates> groups;
  for (auto& [key, group] : byLikeness) {
    if (!key.empty() && !group.before.empty() && !group.now.empty()) groups.push_back(std::move(group));
  }
  return groups;
}

// One device that can stand for all those of `wanted`'s model; null where there is none, or their results
// differ.
const DeviceRecord* representative(Devices devices, const DeviceRecord& wanted) {
  std::erase_if(devices, [&](const DeviceRecord* device) { return !sameModel(device, &wanted); });
  return !devices.empty() && allLikeTheFirst(devices, sameResults) ? devices.front() : nullptr;
}

void addTwins(const RunRecord& baseline, Devices& before, DeviceMatch& match) {
  const Devices tested = before;
  for (const DeviceRecord& untested : baseline.untested_devices) {
    if (const DeviceRecord* like = representative(tested, untested)) {
      DeviceRecord& twin = match.twins.emplace_back(*like);
      twin.card.reset();
      twin.uuid = untested.uuid;
      twin.pci_address = untested.pci_address;
      before.push_back(&twin);
    }
  }
}

// Where there are more cards than in the baseline, an extra one is compared with what the others are.
void matchSurplus(const Devices& surplus, const Devices& before, DeviceMatch& match) {
  for (const DeviceRecord* extra : surplus) {
    const auto neighbour = std::ranges::find_if(
        match.baselineOf, [&](const auto& pair) { return sameModel(pair.first, extra); });
    if (neighbour == match.baselineOf.end()) continue;
    if (const DeviceRecord* like = representative(before, *neighbour->second)) match.baselineOf[extra] = like;
  }
}

Devices partsOfItsCard(const DeviceRecord& device, Devices among) {
  std::erase_if(among, [&](const DeviceRecord* other) {
    return other->platform != device.platform || !mayShareSlot(other->pci_address, device.pci_address);
  });
  return among;
}

// MIG instances, partitions or tiles, rather than cards whose addresses differ only in an untold domain.
bool hasParts(const Devices& card) {
  const DeviceRecord& first = *card.front();
  return isNamedAsPart(first.name) || std::ranges::any_of(card, [&](const DeviceRecord* other) {
           return other->platform_version == first.platform_version &&
                  (other->pci_address != first.pci_address || other->uuid != first.uuid);
         });
}

// Where the number of parts is the same, or a part of the old size is left, something was lost instead.
bool isDividedDifferently(const Devices& before, const Devices& now) {
  if (before.empty() || now.empty() || !(hasParts(before) || hasParts(now))) return false;
  const bool isNamed = isNamedAsPart(before.front()->name) || isNamedAsPart(now.front()->name);
  const auto sizeOf = [&](const DeviceRecord* part) { return isNamed ? part->name : family(*part); };
  return (isNamed || before.size() != now.size()) &&
         std::ranges::find_first_of(before, now, {}, sizeOf, sizeOf) == before.end();
}

// Such a card is there in another form, so it is neither compared nor gone.
void setAsideRedivided(Candidates& unmatched, DeviceMatch& match) {
  const Candidates all = unmatched;
  for (const DeviceRecord* device : all.now) {
    const auto isOfPlatform = [&](const DeviceRecord* earlier) {
      return earlier->platform == device->platform;
    };
    // A named part may be of any card, and hides the others.
    const bool isNewPart = isNamedAsPart(device->name) && std::ranges::any_of(all.before, isOfPlatform) &&
                           std::ranges::count(all.before, device->name, &DeviceRecord::name) == 0;
    const Devices earlier = partsOfItsCard(*device, all.before);
    if (!isNewPart && !isDividedDifferently(earlier, partsOfItsCard(*device, all.now))) continue;
    match.redivided.push_back(device);
    std::erase(unmatched.now, device);
    for (const DeviceRecord* part : earlier) std::erase(unmatched.before, part);
  }
}

// Release 0.1.0 listed a driver's devices once for each vendor file that named it.
bool repeatsAMatchedDevice(const DeviceRecord* device, const DeviceMatch& match) {
  const bool isLocated = device->type == "cpu" || !device->uuid.empty() || !device->pci_address.empty();
  return isLocated && std::ranges::any_of(match.baselineOf, [&](const auto& pair) {
           return sameModel(pair.second, device) && pair.second->uuid == device->uuid &&
                  pair.second->pci_address == device->pci_address;
         });
}

}  // namespace

DeviceMatch matchDevices(const RunRecord& baseline, const RunRecord& now) {
  Candidates unmatched{.now = listedDevices(now)};
  for (const DeviceRecord& device : baseline.devices) unmatched.before.push_back(&device);

  DeviceMatch match;
  addTwins(baseline, unmatched.before, match);
  setAsideRedivided(unmatched, match);
  const Devices before = unmatched.before;
  for (const Likeness likeness : kLikenesses) {
    for (const Candidates& group : groupBy(likeness, unmatched)) {
      if (!group.interchangeable()) continue;
      for (size_t i = 0; i < std::min(group.before.size(), group.now.size()); ++i) {
        match.baselineOf[group.now[i]] = group.before[i];
        std::erase(unmatched.before, group.before[i]);
        std::erase(unmatched.now, group.now[i]);
      }
    }
  }
  for (const Likeness likeness : kLikenesses) {
    for (const Candidates& group : groupBy(likeness, unmatched)) {
      for (size_t i = 0; i < group.now.size(); ++i) {
        match.ambiguous.push_back(group.now[i]);
        std::erase(unmatched.now, group.now[i]);
        // Where there are fewer now, some device is gone whichever it is.
        if (i < group.before.size()) std::erase(unmatched.before, group.before[i]);
      }
    }
  }
  matchSurplus(unmatched.now, before, match);
  match.gone = unmatched.before;
  std::erase_if(match.gone, [&](const DeviceRecord* device) {
    const auto hidesIt = [&](const DeviceRecord* part) {
      return isNamedAsPart(part->name) && part->platform == device->platform;
    };
    return std::ranges::any_of(match.redivided, hidesIt) ||
           (baseline.clgate_version == "0.1.0" && repeatsAMatchedDevice(device, match));
  });
  return match;
}

}  // namespace clgate
