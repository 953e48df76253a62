#include "core/system/pause.hpp"

#include <sched.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <ctime>
#include <thread>

#include <gtest/gtest.h>

#include "core/system/clock.hpp"

namespace clgate {
namespace {

// Confines the test to one core, and has other programs compete for it.
class CrowdedCore : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_EQ(sched_getaffinity(0, sizeof allowed_, &allowed_), 0);
    cpu_set_t one{};
    CPU_SET(sched_getcpu(), &one);
    ASSERT_EQ(sched_setaffinity(0, sizeof one, &one), 0);
    for (pid_t& rival : rivals_) {
      rival = fork();
      ASSERT_GE(rival, 0);
      if (rival == 0) spin();
    }
  }

  void TearDown() override {
    for (const pid_t rival : rivals_) {
      if (rival > 0 && kill(rival, SIGKILL) == 0) waitpid(rival, nullptr, 0);
    }
    sched_setaffinity(0, sizeof allowed_, &allowed_);
  }

 private:
  [[noreturn]] static void spin() {
    while (std::clock() < 5 * CLOCKS_PER_SEC) {
    }
    _exit(0);
  }

  cpu_set_t allowed_{};
  std::array<pid_t, 4> rivals_{};
};

void workForAMillisecond() {
  while (readClock(CLOCK_THREAD_CPUTIME_ID) < std::chrono::milliseconds(1)) {
  }
}

TEST_F(CrowdedCore, ADriversThreadStillGetsToMisbehave) {
  for (int round = 0; round < 20; ++round) {
    std::atomic<bool> misbehaved = false;
    const std::jthread driver([&] {
      workForAMillisecond();
      misbehaved = true;
    });
    giveTimeToMisbehave();
    EXPECT_TRUE(misbehaved) << "round " << round;
  }
}

}  // namespace
}  // namespace clgate
