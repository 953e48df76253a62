#include "suites/speed/host_reference.hpp"

#include <sched.h>

#include <atomic>
#include <chrono>
#include <cstring>
#include <future>
#include <thread>

#include "core/records/measurements.hpp"
#include "fixtures/device/device.hpp"
#include "fixtures/journal/journal.hpp"
#include "suites/speed/timing.hpp"

namespace clgate::speed_cases {
namespace {

// Longer than the head start that a scheduler gives to a thread that has just woken.
constexpr double kSpinSeconds = 0.025;
constexpr int kSpinTries = 4;
constexpr double kIdleShare = 0.9;
constexpr int kStepsInChunk = 8192;
constexpr size_t kCopiedBytes = size_t{16} << 20;
constexpr int kHandoffsInChunk = 16;
constexpr double kHandoffSeconds = 0.002;

struct Spin {
  double share;
  double chunkSeconds;
};

// Time that other work took shows as gaps between short chunks. Sandboxes count CPU time too coarsely.
Spin spin() {
  std::vector<double> chunks;
  volatile uint64_t state = 1;
  double total = 0;
  while (total < kSpinSeconds) {
    total += chunks.emplace_back(secondsOf([&] {
      for (int step = 0; step < kStepsInChunk; ++step) state = state * 6364136223846793005U + 1;
    }));
  }
  const double usual = measured::median(chunks);
  return {std::min(1.0, usual * static_cast<double>(chunks.size()) / total), usual};
}

double copySeconds() {
  static std::vector<char> halves(2 * kCopiedBytes, 1);
  const auto copy = [] { std::memcpy(halves.data(), halves.data() + kCopiedBytes, kCopiedBytes); };
  return std::min(secondsOf(copy), secondsOf(copy));
}

Spin spinOn(unsigned threads) {
  std::vector<std::future<Spin>> spinning;
  while (spinning.size() < threads) spinning.push_back(std::async(std::launch::async, spin));
  Spin mean{};
  for (auto& thread : spinning) {
    const Spin own = thread.get();
    mean = {mean.share + own.share / threads, mean.chunkSeconds + own.chunkSeconds / threads};
  }
  return mean;
}

std::vector<int> allowedCores() {
  cpu_set_t allowed{};
  sched_getaffinity(0, sizeof allowed, &allowed);
  std::vector<int> cores;
  for (int core = 0; core < CPU_SETSIZE; ++core) {
    if (CPU_ISSET(core, &allowed)) cores.push_back(core);
  }
  return cores;
}

void stayOn(int core) {
  cpu_set_t only{};
  CPU_SET(core, &only);
  sched_setaffinity(0, sizeof only, &only);
}

// A word's way to another core and back. It grows where a hypervisor moves the two onto different dies.
double handoffSeconds(int from, int to) {
  std::atomic<bool> away = false;
  const std::jthread echo([&](const std::stop_token& done) {
    stayOn(to);
    while (!done.stop_requested()) {
      if (away) away = false;
    }
  });
  const auto handOff = [&] {
    for (int trip = 0; trip < kHandoffsInChunk; ++trip) {
      for (away = true; away;) {
      }
    }
  };
  const auto timed = [&] {
    stayOn(from);
    handOff();
    std::vector<double> chunks;
    for (double total = 0; total < kHandoffSeconds;) total += chunks.emplace_back(secondsOf(handOff));
    return measured::median(chunks) / kHandoffsInChunk;
  };
  return std::async(std::launch::async, timed).get();
}

}  // namespace

void measureHost() {
  const bool isCpu = device().record.type == "cpu";
  const unsigned threads = isCpu ? std::thread::hardware_concurrency() : 1;
  // A driver's own threads spin for a while after its work, and must not pass for a busy machine.
  Spin mean = spinOn(threads);
  for (int tries = 1; tries < kSpinTries && mean.share < kIdleShare; ++tries)
    mean = std::ranges::max(mean, spinOn(threads), {}, &Spin::share);
  journal::measure(measured::kHostShare, mean.share);
  journal::measure(measured::kHostCompute, mean.chunkSeconds);
  journal::measure(measured::kHostCopy, copySeconds());
  if (const auto cores = allowedCores(); isCpu && cores.size() > 1)
    journal::measure(measured::kHostHandoff, handoffSeconds(cores.front(), cores.back()));
}

}  // namespace clgate::speed_cases
