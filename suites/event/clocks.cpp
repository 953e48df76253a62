// Profiling times and the timers agree with the host's clock. Each interval is checked against one that the
// host measured inside it and one around it, so a busy machine only widens the bounds.
#include <chrono>

#include "fixtures/objects/hashed_buffer.hpp"
#include "fixtures/objects/info.hpp"
#include "suites/suite.hpp"

namespace clgate::event_cases {
namespace {

constexpr double kDrift = 0.2;
constexpr double kSlackNanoseconds = 5e6;

int64_t hostNanoseconds() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

// Returns how long it was.
int64_t pauseHost() {
  const int64_t start = hostNanoseconds();
  std::this_thread::sleep_for(std::chrono::milliseconds(60));
  return hostNanoseconds() - start;
}

void expectInterval(const std::string& subject, cl_ulong from, cl_ulong to, int64_t least, int64_t most) {
  const auto length = static_cast<double>(static_cast<int64_t>(to - from));
  const double slack = kSlackNanoseconds + 2.0 * device().info<size_t>(CL_DEVICE_PROFILING_TIMER_RESOLUTION);
  expectRule(length >= least * (1 - kDrift) - slack && length <= most * (1 + kDrift) + slack,
             subject + " disagrees with the host's clock",
             fmt::format("{:.3f} ms, expected {:.3f} to {:.3f} ms", length / 1e6, least / 1e6, most / 1e6));
}

CLGATE_SUITE(Profiling, Case, Matrix("event/clock/{case}"));

TEST_P(Profiling, TimeInQueue) {
  HashedBuffer data;
  const FinishingQueue target(CL_QUEUE_PROFILING_ENABLE);
  data.enqueueHash(target).wait();
  Latch latch;
  const int64_t start = hostNanoseconds();
  const cl::Event command = data.enqueueHash(target, {latch.event()});
  latch.flush(target);
  const int64_t held = pauseHost();
  latch.open();
  target.finish();
  expectInterval("the time from QUEUED to START", timeOf(command(), CL_PROFILING_COMMAND_QUEUED),
                 timeOf(command(), CL_PROFILING_COMMAND_START), held, hostNanoseconds() - start);
}

TEST_P(Profiling, TimeBetweenCommands) {
  HashedBuffer data;
  const FinishingQueue target(CL_QUEUE_PROFILING_ENABLE);
  data.enqueueHash(target).wait();
  const int64_t start = hostNanoseconds();
  const cl::Event first = data.enqueueHash(target);
  target.finish();
  const int64_t paused = pauseHost();
  const cl::Event second = data.enqueueHash(target);
  target.finish();
  expectInterval("the time between two launches", timeOf(first(), CL_PROFILING_COMMAND_END),
                 timeOf(second(), CL_PROFILING_COMMAND_START), paused, hostNanoseconds() - start);
}

TEST_P(Profiling, TimeOfLongLaunches) {
  HashedBuffer data;
  const FinishingQueue target(CL_QUEUE_PROFILING_ENABLE);
  const int64_t start = hostNanoseconds();
  const cl::Event first = data.enqueueHash(target, {}, HashedBuffer::kLong);
  const cl::Event second = data.enqueueHash(target, {}, HashedBuffer::kLong);
  target.finish();
  const int64_t elapsed = hostNanoseconds() - start;
  const cl_ulong began = timeOf(first(), CL_PROFILING_COMMAND_START);
  const cl_ulong ended = timeOf(first(), CL_PROFILING_COMMAND_END);
  expectInterval("the time from START to END", began, ended, 0, elapsed);
  // A million rounds that depend on each other take no processor less than 0.1 ms.
  const size_t resolution = device().info<size_t>(CL_DEVICE_PROFILING_TIMER_RESOLUTION);
  expectRule(ended + resolution >= began + HashedBuffer::kLong / 10, "a long launch took no time",
             fmt::format("from {} to {} ns", began, ended));
  EXPECT_THAT(timeOf(second(), CL_PROFILING_COMMAND_START),
              OrFail(Ge(ended), "launches of an in-order queue overlap"));
  data.expectResult(target, "two launches");
}

struct Timestamps {
  cl_ulong device = 0;
  cl_ulong host = 0;
};

Timestamps readTimers() {
  requireVersion(210);
  if (!hasTimers()) unsupported("a host timer");
  Timestamps now;
  must(clGetDeviceAndHostTimer(device().id, &now.device, &now.host));
  return now;
}

TEST_P(Profiling, DeviceAndHostTimers) {
  const int64_t start = hostNanoseconds();
  const Timestamps before = readTimers();
  const int64_t paused = pauseHost();
  const Timestamps after = readTimers();
  cl_ulong alone = 0;
  must(clGetHostTimer(device().id, &alone));
  const int64_t elapsed = hostNanoseconds() - start;
  expectInterval("the device timer", before.device, after.device, paused, elapsed);
  expectInterval("the host timer", before.host, after.host, paused, elapsed);
  expectInterval("clGetHostTimer", before.host, alone, paused, elapsed);
}

TEST_P(Profiling, EventsUseTheDeviceTimer) {
  const int64_t start = hostNanoseconds();
  const Timestamps before = readTimers();
  HashedBuffer data;
  const FinishingQueue target(CL_QUEUE_PROFILING_ENABLE);
  const cl::Event command = data.enqueueHash(target);
  target.finish();
  expectInterval("the time from the device timer to END", before.device,
                 timeOf(command(), CL_PROFILING_COMMAND_END), 0, hostNanoseconds() - start);
}

}  // namespace
}  // namespace clgate::event_cases
