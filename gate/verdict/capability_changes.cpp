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

void addNumbers(const char* kind, const Numbers& before, const Numbers& now, double tolerance,
                CapabilityChanges& changes) {
  for (const auto& [limit, was] : before) {
    const uint64_t is = now.contains(limit) ? now.at(limit) : 0;
    const uint64_t difference = std::max(was, is) - std::min(was, is);
    if (static_cast<double>(difference) <= tolerance * static_cast<double>(was)) continue;
    (is < was ? changes.lost : changes.gained).push_back({kind, limit, fmt::format(" {} -> {}", was, is)});
  }
}

}  // namespace

CapabilityChanges compareCapabilities(const Capabilities& before, const Capabilities& now,
                                      double memoryTolerance) {
  CapabilityChanges changes;
  addOffersOnlyIn(before, now, changes.lost);
  addOffersOnlyIn(now, before, changes.gained);
  addNumbers("limits", before.limits, now.limits, 0, changes);
  addNumbers("memory", before.memory, now.memory, memoryTolerance, changes);
  return changes;
}

}  // namespace clgate
