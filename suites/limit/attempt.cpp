#include "suites/limit/attempt.hpp"

#include "core/system/host.hpp"
#include "suites/suite.hpp"

namespace clgate::limit_cases {
namespace {

// The second leaves room for the few bytes that a driver may keep for itself.
constexpr auto kAttempts =
    std::to_array<Attempt>({{1, 1}, {63, 64}, {7, 8}, {3, 4}, {1, 2}, {1, 4}, {1, 16, true}});

// With less than this free, a refusal may be the host's doing.
constexpr uint64_t kLeastFreeHostBytes = 256 << 20;

struct Refusal {
  std::string how;
};

std::string shareText(const Attempt& attempt) {
  return attempt.denominator == 1 ? "all" : fmt::format("{}/{}", attempt.numerator, attempt.denominator);
}

// A lack of resources there is how drivers report a kernel that has faulted.
bool reportsOnEarlierWork(const Call& call) {
  const std::array starts{"clFinish", "clFlush", "clWait", "clGet", "clEnqueueRead", "clEnqueueMap"};
  return std::ranges::any_of(starts, [&](const char* start) { return call.name().starts_with(start); });
}

void tryShare(const Attempt& attempt, const std::function<void(const Attempt&)>& use) try {
  use(attempt);
} catch (const cl::Error& error) {
  if (attempt.isLast) throw;
  // A compiler that finds too little room can only fail the build.
  const Call* call = callThatThrew(error.err(), {CL_OUT_OF_RESOURCES, CL_OUT_OF_HOST_MEMORY,
                                                 CL_MEM_OBJECT_ALLOCATION_FAILURE, CL_BUILD_PROGRAM_FAILURE});
  if (call == nullptr || reportsOnEarlierWork(*call)) throw;
  journal::withdraw(call->serial);
  attempt.refused(fmt::format("{} gives {}", call->name(), codeName(call->code)));
}

}  // namespace

size_t Attempt::of(size_t limit) const { return std::max<size_t>(limit * numerator / denominator, 1); }

void Attempt::refused(const std::string& how) const {
  requireHostMemory(kLeastFreeHostBytes);
  if (isLast) abandon(Failure::plain(fmt::format("even at {} of the limit, {}", shareText(*this), how)));
  throw Refusal{how};
}

void useMostThatRuns(const std::string& what, const std::function<void(const Attempt&)>& use) {
  std::string refusal;
  for (size_t tried = 0; tried < kAttempts.size(); ++tried) {
    try {
      tryShare(kAttempts[tried], use);
    } catch (const Refusal& refused) {
      refusal = refused.how;
      continue;
    }
    // Nobody needs to hear of the few bytes that a driver keeps.
    if (tried > 1) {
      journal::warn(fmt::format("{}: only {} of the limit can be used, which is legal; beyond that, {}", what,
                                shareText(kAttempts[tried]), refusal));
    }
    // The smaller shares are shown too, so that a run that reaches more holds all that its baseline does.
    for (const Attempt& reached : std::span(kAttempts).subspan(tried))
      journal::show(fmt::format("{}: use of {} of the limit", what, shareText(reached)));
    return;
  }
}

void recordAmount(const std::string& what, size_t amount) {
  for (size_t power = std::bit_floor(amount); power > 0; power /= 2) {
    if (power > 1 && power + power / 2 <= amount)
      journal::show(fmt::format("{} of {}", what, power + power / 2));
    journal::show(fmt::format("{} of {}", what, power));
  }
}

size_t usedLimit(const char* feature, InfoName limit, size_t most) {
  require(feature);
  const size_t value = std::min<size_t>(deviceInfo().value<cl_uint>(limit), most);
  recordAmount(fmt::format("a {}", limit.text), value);
  return value;
}

size_t withinMemoryBudget(size_t bytes) {
  return std::min<uint64_t>({bytes, device().info<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE),
                             device().info<cl_ulong>(CL_DEVICE_GLOBAL_MEM_SIZE) / 4, usableHostBytes() / 8});
}

size_t advertised(const std::string& limit) {
  const Capabilities& all = device().record.capabilities;
  if (all.memory.contains(limit)) return all.memory.at(limit);
  return all.limits.contains(limit) ? all.limits.at(limit) : 0;
}

}  // namespace clgate::limit_cases
