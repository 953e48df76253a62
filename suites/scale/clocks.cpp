// A driver's clocks over more than 2^32 ns, which is 4.3 s. Each reading lies between two of the host's, so a
// busy machine only widens the bounds.
#include <thread>

#include "core/system/clock.hpp"
#include "fixtures/objects/events.hpp"
#include "fixtures/trace/trace.hpp"
#include "suites/scale/ledger.hpp"
#include "suites/suite.hpp"

namespace clgate::scale_cases {
namespace {

using namespace std::chrono_literals;

constexpr double kMostDrift = 0.01;
constexpr double kReadingSlack = 5e6;
constexpr auto kPastClockWrap = 4400ms;

// A driver may follow the host's clock with or without the corrections of a time server.
struct HostTime {
  std::chrono::nanoseconds corrected = readClock(CLOCK_MONOTONIC);
  std::chrono::nanoseconds raw = readClock(CLOCK_MONOTONIC_RAW);

  std::pair<double, double> leastAndMostSince(const HostTime& earlier) const {
    return std::minmax<double>({static_cast<double>((corrected - earlier.corrected).count()),
                                static_cast<double>((raw - earlier.raw).count())});
  }
};

struct Reading {
  HostTime before;
  cl_ulong time;
  HostTime after;
};

void expectAgreement(const std::string& clock, const std::vector<Reading>& readings) {
  const double slack = kReadingSlack + 2.0 * device().info<size_t>(CL_DEVICE_PROFILING_TIMER_RESOLUTION);
  const Reading& first = readings.front();
  for (const Reading& reading : readings) {
    const auto passed = static_cast<double>(static_cast<int64_t>(reading.time - first.time));
    const double least = reading.before.leastAndMostSince(first.after).first;
    const double most = reading.after.leastAndMostSince(first.before).second;
    if (passed >= least * (1 - kMostDrift) - slack && passed <= most * (1 + kMostDrift) + slack) continue;
    return expectRule(
        false, clock + " parts from the host's clock",
        fmt::format("{:.1f} ms passed, expected {:.1f} to {:.1f} ms", passed / 1e6, least / 1e6, most / 1e6));
  }
}

using Steps = std::array<cl_ulong, 4>;
constexpr std::array kStepNames{"QUEUED", "SUBMIT", "START", "END"};

Steps stepsOf(const cl::Event& event) {
  return {event.getProfilingInfo<CL_PROFILING_COMMAND_QUEUED>(),
          event.getProfilingInfo<CL_PROFILING_COMMAND_SUBMIT>(),
          event.getProfilingInfo<CL_PROFILING_COMMAND_START>(),
          event.getProfilingInfo<CL_PROFILING_COMMAND_END>()};
}

// Reads each of the driver's clocks, on one queue.
class ClockWatch {
 public:
  void sample() {
    noteCommand("a launch", [&] { return ledger_.enqueueAfter({}, 1, target_); });
    noteCommand("a read", [&] {
      cl::Event read;
      target_.enqueueReadBuffer(ledger_.buffer(), CL_FALSE, 0, sizeof word_, &word_, nullptr, &read);
      return read;
    });
    if (!hasTimers()) return;
    const HostTime before;
    cl_ulong deviceTime = 0;
    cl_ulong hostTime = 0;
    must(clGetDeviceAndHostTimer(device().id, &deviceTime, &hostTime));
    readings_["the device timer"].push_back({before, deviceTime});
    readings_["the host timer"].push_back({before, hostTime});
  }

  void expectSteady() const {
    for (const auto& [clock, readings] : readings_) expectAgreement(clock, readings);
    const auto holdsForAll = [&](auto holds) { return std::ranges::all_of(commands_, holds); };
    expectRule(holdsForAll([](const auto& it) { return std::ranges::is_sorted(it.second); }),
               "a command's profiling times are out of order");
    expectRule(holdsForAll([](const auto& it) { return stepsOf(it.first) == it.second; }),
               "an old event's profiling times have changed");
    ledger_.expectAll("timed launches", target_);
  }

 private:
  void noteCommand(const char* what, const std::function<cl::Event()>& enqueue) {
    const HostTime before;
    const cl::Event command = enqueue();
    command.wait();
    const Steps steps = commands_.emplace_back(command, stepsOf(command)).second;
    for (size_t step = 0; step < steps.size(); ++step)
      readings_[fmt::format("the {} time of {}", kStepNames[step], what)].push_back({before, steps[step]});
  }

  cl_uint word_ = 0;
  Ledger ledger_;
  FinishingQueue target_{CL_QUEUE_PROFILING_ENABLE};
  std::vector<std::pair<cl::Event, Steps>> commands_;
  std::map<std::string, std::vector<Reading>> readings_;
};

struct Watching {
  const char* name;
  std::chrono::milliseconds length;
  Tier tier;
};

constexpr std::array kWatchings{Watching{"past_32_bits", kPastClockWrap, Tier::gate},
                                Watching{"past_34_bits", 4 * kPastClockWrap, Tier::nightly}};

CLGATE_SUITE(LongClocks, TableCase<Watching>, Matrix("scale/clock/{row}").rows(kWatchings));

// It mostly sleeps. One queue is used all along, and one is idle from the start to the end.
TEST_P(LongClocks, FollowTheHost) {
  trace::cannotReplay("compares clocks over seconds");
  // A first launch may take long, which would widen every bound.
  ClockWatch().sample();
  ClockWatch busy;
  ClockWatch idle;
  idle.sample();
  for (const HostTime start; HostTime().raw - start.raw < row().length; std::this_thread::sleep_for(40ms))
    busy.sample();
  idle.sample();
  busy.expectSteady();
  idle.expectSteady();
}

CLGATE_SUITE(LongWaits, Case, Matrix("scale/clock/{case}").tier(Tier::nightly));

// A driver must not take a long wait for a hang.
TEST_P(LongWaits, LaunchHeldForSeconds) {
  trace::cannotReplay("compares clocks over seconds");
  Ledger ledger;
  const FinishingQueue target(CL_QUEUE_PROFILING_ENABLE);
  const HostTime start;
  const cl::Event first = ledger.enqueueAfter({}, 1, target);
  first.wait();
  const Reading before{start, stepsOf(first).back()};
  Latch latch;
  const cl::Event held = ledger.enqueueAfter(latch.event(), 2, target);
  latch.flush(target);
  std::this_thread::sleep_for(kPastClockWrap);
  expectHeld(held, "the launch");
  const HostTime opened;
  latch.open();
  expectCompletes(held, "the launch");
  const Steps steps = stepsOf(held);
  expectAgreement("the END time of a launch that waited", {before, {opened, steps.back()}});
  expectRule(std::ranges::is_sorted(steps), "a command's profiling times are out of order");
  ledger.expectAll("a launch that waited", target);
}

// A kernel of that length could meet a display's watchdog, so the command is a native kernel that sleeps.
TEST_P(LongWaits, CommandOfSeconds) {
  require("native_kernels");
  trace::cannotReplay("compares clocks over seconds");
  const FinishingQueue target(CL_QUEUE_PROFILING_ENABLE);
  std::array<HostTime, 2> inside;
  auto* block = &inside;
  const auto sleepLong = [](void* given) {
    auto& times = **static_cast<decltype(block)*>(given);
    times[0] = {};
    std::this_thread::sleep_for(kPastClockWrap);
    times[1] = {};
  };
  const HostTime start;
  cl::Event command;
  must(clEnqueueNativeKernel(target(), sleepLong, &block, sizeof(void*), 0, nullptr, nullptr, 0, nullptr,
                             &command()));
  command.wait();
  const Steps steps = stepsOf(command);
  expectAgreement("the time from START to END", {{start, steps[2], inside[0]}, {inside[1], steps[3]}});
}

}  // namespace
}  // namespace clgate::scale_cases
