// Hangs and lost events that come only after very many commands.
#include <future>

#include "fixtures/objects/launch_counter.hpp"
#include "suites/suite.hpp"

namespace clgate::soak_cases {
namespace {

// More than 16 bits count.
constexpr size_t kSoakLaunches = 70000;
constexpr size_t kLongQueue = 20000;
constexpr size_t kSoakThreads = 4;

CLGATE_SUITE(Soak, Case, Matrix("soak/{case}").tier(Tier::nightly).exclusive());

TEST_P(Soak, ShortLaunches) {
  LaunchCounter counter;
  for (size_t i = 0; i < kSoakLaunches; ++i) counter.enqueueAndWait();
  counter.check();
}

TEST_P(Soak, LongQueue) {
  LaunchCounter counter;
  std::vector<cl::Event> events(kLongQueue);
  for (cl::Event& event : events) counter.enqueue(&event);
  queue().finish();
  counter.check();
  std::vector<cl_int> states;
  for (const cl::Event& event : events) states.push_back(event.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>());
  EXPECT_THAT(states, HasValues([](size_t) { return CL_COMPLETE; }, "the events' status after clFinish"));
}

TEST_P(Soak, Threads) {
  requireVersion(110);
  std::vector<LaunchCounter> counters;
  while (counters.size() < kSoakThreads) {
    counters.emplace_back(program("measure/count.cl").handle,
                          cl::CommandQueue(context(), cl::Device(device().id)));
  }
  const auto soak = [](LaunchCounter* counter) {
    for (size_t i = 0; i < kSoakLaunches / kSoakThreads; ++i)
      i % 8 == 0 ? counter->enqueueAndWait() : counter->enqueue();
    counter->check();
  };
  std::vector<std::future<void>> threads;
  for (LaunchCounter& counter : counters) threads.push_back(std::async(std::launch::async, soak, &counter));
  for (auto& thread : threads) thread.get();
}

}  // namespace
}  // namespace clgate::soak_cases
