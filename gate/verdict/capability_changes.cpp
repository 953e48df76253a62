#include "gate/verdict/capability_changes.hpp"

#include <fmt/format.h>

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

void addNumbers(const char* kind, const Numbers& before, const Numbers& now, double tolerance, bool mayHalve,
                CapabilityChanges& changes) {
  for (const auto& [limit, was] : before) {
    const uint64_t is = now.contains(limit) ? now.at(limit) : 0;
    const uint64_t difference = std::max(was, is) - std::min(was, is);
    if (static_cast<double>(difference) <= tolerance * static_cast<double>(was)) continue;
    if (mayHalve && 2 * is == was && followsMemoryInSteps(limit)) continue;
    (is < was ? changes.lost : changes.gained).push_back({kind, limit, fmt::format(" {} -> {}", was, is)});
  }
}

}  // namespace

CapabilityChanges compareCapabilities(const Capabilities& before, const Capabilities& now,
                                      double memoryTolerance) {
  CapabilityChanges changes;
  addOffersOnlyIn(before, now, changes.lost);
  addOffersOnlyIn(now, before, changes.gained);
  const bool mayHalve = memoryShrank(before, now);
  addNumbers("limits", before.limits, now.limits, 0, mayHalve, changes);
  addNumbers("memory", before.memory, now.memory, memoryTolerance, mayHalve, changes);
  return changes;
}

}  // namespace clgate
