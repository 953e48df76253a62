// The other ways in which applications wait for short work. Each round has one launch, and like it passes
// from thread to thread, so the gate applies a launch's rules of noise.
#include <semaphore>

#include "fixtures/objects/events.hpp"
#include "fixtures/objects/launch_counter.hpp"
#include "suites/speed/timing.hpp"
#include "suites/suite.hpp"

namespace clgate::speed_cases {
namespace {

constexpr size_t kTimedRounds = 50;

void timeRounds(const LaunchCounter& counter, const std::function<void()>& round) {
  timeEach("launch", kTimedRounds, [&] {
    for (size_t i = 0; i < kTimedRounds; ++i) round();
  });
  counter.check();
}

CLGATE_SUITE(Latency, Case, Matrix("speed/{case}").exclusive());

TEST_P(Latency, EventLatency) {
  LaunchCounter counter;
  timeRounds(counter, [&] {
    cl::Event launched;
    counter.enqueue(&launched);
    launched.wait();
  });
}

TEST_P(Latency, CallbackLatency) {
  requireVersion(110);
  // A driver may call back after the case has ended.
  auto& called = *new std::counting_semaphore<>(0);
  LaunchCounter counter;
  timeRounds(counter, [&] {
    cl::Event launched;
    counter.enqueue(&launched);
    launched.setCallback(
        CL_COMPLETE,
        [](cl_event, cl_int, void* given) { static_cast<std::counting_semaphore<>*>(given)->release(); },
        &called);
    queue().flush();
    if (!called.try_acquire_for(std::chrono::seconds(1)) && !eventually([&] { return called.try_acquire(); }))
      abandon(Failure::plain("the callback did not run"));
  });
}

TEST_P(Latency, UserEventLatency) {
  LaunchCounter counter;
  timeRounds(counter, [&] {
    Latch latch;
    counter.enqueue(nullptr, {latch.event()});
    latch.flush(queue());
    latch.open();
    queue().finish();
  });
}

TEST_P(Latency, LatencyAcrossQueues) {
  const FinishingQueue other;
  LaunchCounter first;
  LaunchCounter second(program("measure/count.cl").handle, other);
  timeRounds(first, [&] {
    cl::Event launched;
    first.enqueue(&launched);
    queue().flush();
    second.enqueue(nullptr, {launched});
    other.finish();
  });
  second.check();
}

TEST_P(Latency, ReadLatency) {
  LaunchCounter counter;
  timeRounds(counter, [&] {
    cl_uint count = 0;
    counter.enqueue();
    queue().enqueueReadBuffer(counter.buffer(), CL_TRUE, 0, sizeof count, &count);
  });
}

TEST_P(Latency, MapLatency) {
  LaunchCounter counter;
  timeRounds(counter, [&] {
    counter.enqueue();
    void* mapped = queue().enqueueMapBuffer(counter.buffer(), CL_TRUE, CL_MAP_READ, 0, sizeof(cl_uint));
    queue().enqueueUnmapMemObject(counter.buffer(), mapped);
  });
}

// Shows a cost for each launch that grows with the number of live events.
TEST_P(Latency, LaunchesWithLiveEvents) {
  constexpr size_t kLiveEvents = 4000;
  LaunchCounter counter;
  timeEach("launch", kLiveEvents, [&] {
    std::vector<cl::Event> events(kLiveEvents);
    for (cl::Event& event : events) counter.enqueue(&event);
    queue().finish();
  });
  counter.check();
}

}  // namespace
}  // namespace clgate::speed_cases
