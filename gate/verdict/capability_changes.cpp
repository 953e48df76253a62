#include "gate/verdict/capability_changes.hpp"

#include <fmt/format.h>
#include <cmath>
#include <functional>

#include "core/system/text.hpp"
#include "gate/verdict/case_rules.hpp"

namespace clgate {
namespace {

using Numbers = std::map<std::string, uint64_t>;

void addOffersOnlyIn(const Capabilities& one, const Capabilities& other,
                     std::vector<CapabilityChange>& changes) {
  for (const auto& [kind, names] : one.offers) {
    const auto others = other.offers.find(kind);
    for (const std::string& offered : names) {
      if (others == other.offers.end() || !others->second.contains(offered))
        changes.push_back({kind, offered});
    }
  }
}

// PoCL rounds these to powers of two from the memory's size, so a little less memory can halve them.
bool followsMemoryInSteps(const std::string& limit) {
  return limit == "allocation_bytes" || limit == "image_buffer_pixels" || limit.starts_with("image2d_");
}

bool memoryShrank(const Capabilities& before, const Capabilities& now) {
  const char* size = "global_memory_bytes";
  return before.memory.contains(size) && now.memory.contains(size) &&
         now.memory.at(size) < before.memory.at(size);
}

// `leastShare` says how much of a number may be left through no fault of the driver.
void addNumbers(const char* kind, const Numbers& before, const Numbers& now, double tolerance,
                const std::function<double(const std::string&)>& leastShare, CapabilityChanges& changes) {
  for (const auto& [limit, was] : before) {
    const uint64_t is = now.contains(limit) ? now.at(limit) : 0;
    const uint64_t difference = std::max(was, is) - std::min(was, is);
    if (static_cast<double>(difference) <= tolerance * static_cast<double>(was)) continue;
    const double least = leastShare(limit);
    if (is < was && least < 1 && static_cast<double>(is) >= std::floor(least * static_cast<double>(was)))
      continue;
    (is < was ? changes.lost : changes.gained)
        .push_back({kind, limit, fmt::format(" {} -> {}", was, is), is});
  }
}

double shareOf(uint64_t now, uint64_t before) {
  return now == 0 || now >= before ? 1 : static_cast<double>(now) / static_cast<double>(before);
}

}  // namespace

std::string featureKey(std::string name) {
  for (const auto part : std::to_array<std::string_view>({kNoLongerOffered, "cl_khr_", "__opencl_c_"})) {
    if (name.starts_with(part)) name.erase(0, part.size());
  }
  return name;
}

bool mayLackCapabilities(const DeviceRecord& device) {
  return std::ranges::any_of(device.cases, leavesHealthUnproven);
}

std::string causeOfLoss(const std::vector<CapabilityChange>& losses) {
  constexpr size_t kMostNamed = 4;
  std::vector<std::string> names;
  for (const CapabilityChange& loss : losses) {
    const std::string text = (loss.kind == "image_formats" ? "image format " : "") + loss.name + loss.values;
    if (std::ranges::count(names, text) == 0) names.push_back(text);
  }
  const size_t count = names.size();
  names.resize(std::min(count, kMostNamed));
  return std::string(losses.front().values.empty() ? kNoLongerOffered : "a limit has shrunk: ") +
         someOf(names, count);
}

HostShares hostSharesOf(const Host& before, const Host& now) {
  // Release 0.1.0 did not store it, so all may have been free.
  const uint64_t freeBefore = before.free_memory_bytes == 0 ? now.memory_bytes : before.free_memory_bytes;
  const auto coresOf = [](const Host& host) {
    return host.allowed_cores == 0 ? host.cores : host.allowed_cores;
  };
  return {
      std::min(shareOf(now.free_memory_bytes, freeBefore), shareOf(now.memory_bytes, before.memory_bytes)),
      shareOf(coresOf(now), coresOf(before))};
}

CapabilityChanges compareCapabilities(const Capabilities& before, const Capabilities& now,
                                      double memoryTolerance, const HostShares& host) {
  CapabilityChanges changes;
  addOffersOnlyIn(before, now, changes.lost);
  addOffersOnlyIn(now, before, changes.gained);
  // One core cannot be divided.
  if (host.cores < 1 && now.limits.contains("compute_units") && now.limits.at("compute_units") == 1)
    std::erase_if(changes.lost, [](const CapabilityChange& loss) { return loss.name == "sub_devices"; });
  const bool mayHalve = memoryShrank(before, now);
  const auto leastShare = [&](const std::string& limit) {
    if (limit == "compute_units") return host.cores;
    if (mayHalve && followsMemoryInSteps(limit)) return host.memory / 2;
    return before.memory.contains(limit) ? host.memory * (1 - memoryTolerance) : 1;
  };
  addNumbers("limits", before.limits, now.limits, 0, leastShare, changes);
  addNumbers("memory", before.memory, now.memory, memoryTolerance, leastShare, changes);
  return changes;
}

}  // namespace clgate
