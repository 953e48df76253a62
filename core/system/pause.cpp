#include "core/system/pause.hpp"

#include <sys/syscall.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <string>
#include <thread>

#include "core/system/clock.hpp"

namespace clgate {
namespace {

constexpr int kMostNaps = 250;

std::chrono::nanoseconds cpuTimeOfOtherThreads() {
  const auto own = readClock(CLOCK_THREAD_CPUTIME_ID);
  return readClock(CLOCK_PROCESS_CPUTIME_ID) - own;
}

bool anotherThreadWantsToRun() {
  // glibc 2.28 has no gettid.
  const std::string own = std::to_string(syscall(SYS_gettid));
  std::error_code unlisted;
  for (const auto& thread : std::filesystem::directory_iterator("/proc/self/task", unlisted)) {
    std::string line;
    std::getline(std::ifstream(thread.path() / "stat"), line);
    // The state follows the thread's name, which is in brackets and may hold any.
    if (thread.path().filename() != own && line.find(") R", line.rfind(')')) != std::string::npos)
      return true;
  }
  return false;
}

}  // namespace

void giveTimeToMisbehave() {
  const auto before = cpuTimeOfOtherThreads();
  std::this_thread::sleep_for(kTimeToMisbehave);
  // A driver's idle threads may spin, so having run for that long is enough too.
  const auto starved = [&] {
    return cpuTimeOfOtherThreads() - before < kTimeToMisbehave && anotherThreadWantsToRun();
  };
  for (int nap = 0; nap < kMostNaps && starved(); ++nap) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

}  // namespace clgate
