#pragma once

#include <sys/types.h>

#include <chrono>
#include <functional>
#include <map>
#include <string>

namespace clgate {

using Seconds = std::chrono::duration<double>;

double secondsOf(const std::function<void()>& work);

// A time limit for a process that leaves out what a busy machine took from it: time that its threads spent
// waiting for a core, and time in which clgate itself was suspended.
class Deadline {
 public:
  static constexpr std::chrono::milliseconds kTick{50};

  Deadline(pid_t process, Seconds limit) : process_(process), limit_(limit) {}

  // Call it about once every kTick.
  bool hasPassed();

 private:
  void sampleStarvation();

  pid_t process_;
  Seconds limit_;
  std::chrono::steady_clock::time_point lastAsked_ = std::chrono::steady_clock::now();
  Seconds elapsed_{0};
  Seconds nextSample_ = 4 * kTick;
  Seconds starved_{0};
  std::map<std::string, uint64_t> firstWaitOfThread_;
};

}  // namespace clgate
