#include "capture/choice.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <bit>

#include "capture/memory.hpp"
#include "capture/registry.hpp"
#include "capture/spool.hpp"
#include "core/system/text.hpp"

namespace clgate::capture {
namespace {

constexpr size_t kMostKernels = 2000;
// Each reason for a choice has a range of ranks.
constexpr int kRanksPerReason = 100;

struct History {
  uint64_t launches = 0;
  std::set<std::string> sizes;
  std::set<std::string> values;
};

// Digests that leave out which objects are passed, and what they hold.
struct Signature {
  std::string ofSizes;
  std::string ofValues;
};

Signature signatureOf(const KernelState& kernel, const NdRange& range) {
  std::string sizes = fmt::format("{} {} {}", range.global, range.local, range.offset);
  std::string values;
  for (const SetArgument& argument : kernel.arguments) {
    if (const auto* local = std::get_if<SizeAlone>(&argument)) sizes += fmt::format(" {}", local->bytes);
    const auto* bytes = std::get_if<std::string>(&argument);
    if (bytes == nullptr) continue;
    if (const auto object = objectNamedBy(*bytes)) {
      sizes += fmt::format(" {} {}", object->shape.count, object->shape.type.name);
    } else {
      values += *bytes;
    }
  }
  return {digest(sizes), digest(sizes + values)};
}

bool addIfRoom(std::set<std::string>& known, const std::string& entry) {
  return known.size() < launchesToKeep() && known.insert(entry).second;
}

// The 2nd, and then the 4th, 16th, 64th and so on: a simulation's first steps hold little.
bool isMilestone(uint64_t launch) {
  return launch == 2 || (launch > 1 && std::has_single_bit(launch) && std::countr_zero(launch) % 2 == 0);
}

}  // namespace

std::optional<int> rankOf(const KernelState& kernel, const NdRange& range) {
  const std::string& id = kernel.origin->id;
  const Signature signature = signatureOf(kernel, range);
  const auto [hasNewSizes, hasNewValues,
              launch] = Registry<std::string, History>::instance().with([&](auto& histories) {
    if (!histories.contains(id) && histories.size() == kMostKernels)
      throw std::runtime_error(fmt::format("it is past the limit of {} kernels in a process", kMostKernels));
    History& history = histories[id];
    return std::tuple(addIfRoom(history.sizes, signature.ofSizes),
                      addIfRoom(history.values, signature.ofValues), ++history.launches);
  });
  const bool isLate = isMilestone(launch);
  if (!hasNewSizes && !hasNewValues && !isLate) return std::nullopt;
  // The rest of the room is for the first launches of other kernels.
  if (launch > 1 && storedBytes() > mostStoredBytes() / 4) return std::nullopt;
  if (const auto number =
          hasNewSizes ? claim(id + "-sizes", signature.ofSizes, launchesToKeep()) : std::nullopt)
    return number;
  if (isLate && claim(fmt::format("{}-launch-{}", id, launch), "taken", 1))
    return 2 * kRanksPerReason - std::countr_zero(launch);
  const auto number =
      hasNewValues ? claim(id + "-values", signature.ofValues, launchesToKeep()) : std::nullopt;
  return number ? std::optional(2 * kRanksPerReason + *number) : std::nullopt;
}

}  // namespace clgate::capture
