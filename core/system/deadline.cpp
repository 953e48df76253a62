#include "core/system/deadline.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <fstream>
#include <utility>

namespace clgate {
namespace {
// A hang that spins on a busy machine must still end.
constexpr int kMostTimesTheLimit = 10;
}  // namespace

double secondsOf(const std::function<void()>& work) {
  const auto begun = std::chrono::steady_clock::now();
  work();
  return Seconds(std::chrono::steady_clock::now() - begun).count();
}

bool Deadline::hasPassed() {
  const auto now = std::chrono::steady_clock::now();
  elapsed_ += std::min<Seconds>(now - std::exchange(lastAsked_, now), 4 * kTick);
  if (elapsed_ >= std::min(nextSample_, limit_)) {
    sampleStarvation();
    nextSample_ = elapsed_ + 10 * kTick;
  }
  return elapsed_ - starved_ > limit_ || elapsed_ > kMostTimesTheLimit * limit_;
}

void Deadline::sampleStarvation() {
  std::error_code ended;
  for (std::filesystem::directory_iterator thread(fmt::format("/proc/{}/task", process_), ended), end;
       !ended && thread != end; thread.increment(ended)) {
    uint64_t running = 0;
    uint64_t waiting = 0;
    if (!(std::ifstream(thread->path() / "schedstat") >> running >> waiting)) continue;
    const uint64_t first = firstWaitOfThread_.try_emplace(thread->path(), waiting).first->second;
    starved_ = std::max<Seconds>(starved_, std::chrono::nanoseconds(waiting - first));
  }
}

}  // namespace clgate
