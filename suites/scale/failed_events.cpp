// Several failures at once, where event/failed has one. A terminated command may cost its context, so each
// case has its own, and enqueues everything before the first event fails.
#include <deque>

#include "fixtures/objects/events.hpp"
#include "fixtures/objects/racing_threads.hpp"
#include "suites/suite.hpp"

namespace clgate::scale_cases {
namespace {

constexpr cl_int kUserError = -77;

// Reads that must never run. Nothing waits for their queues, so their memory is never freed.
class DoomedReads {
 public:
  explicit DoomedReads(size_t queues) {
    while (queues_.size() < queues)
      queues_.emplace_back(must(clCreateCommandQueue(owner(), device().id, 0, nullptr)));
  }

  const cl::Event& enqueue(size_t queueIndex, const std::vector<cl::Event>& waits) {
    queues_[queueIndex].enqueueReadBuffer(buffer_, CL_FALSE, 0, sizeof secret_, &received_.emplace_back(),
                                          &waits, &reads_.emplace_back());
    return reads_.back();
  }

  void flush(Latch& holder) const {
    for (const cl::CommandQueue& each : queues_) holder.flush(each);
  }

  void expectTerminated() const {
    const auto countOf = [&](auto holds) {
      return std::ranges::count_if(reads_,
                                   [&](const cl::Event& read) { return holds(executionStatus(read)); });
    };
    const auto unfinished = [&] { return countOf([](cl_int status) { return status > CL_COMPLETE; }); };
    eventually([&] { return unfinished() == 0; });
    EXPECT_THAT(unfinished(), OrFail(Eq(0), "commands that wait for failed events never end"));
    EXPECT_THAT(countOf([](cl_int status) { return status == CL_COMPLETE; }),
                OrFail(Eq(0), "commands that wait for failed events report CL_COMPLETE"));
    EXPECT_THAT(std::ranges::count(received_, secret_),
                OrFail(Eq(0), "commands that wait for failed events were run"));
  }

  const cl::Context owner = newContext();

 private:
  cl_uint secret_ = 7;
  cl::Buffer buffer_{owner, CL_MEM_COPY_HOST_PTR, sizeof secret_, &secret_};
  std::vector<cl::CommandQueue> queues_;
  std::deque<cl_uint>& received_ = *new std::deque<cl_uint>;
  std::deque<cl::Event> reads_;
};

constexpr size_t kDoomedQueues = 64;

// Each read has a queue and two user events. `setPair` sets those.
void failPairs(const std::function<void(Latch&, Latch&)>& setPair) {
  DoomedReads reads(kDoomedQueues);
  std::deque<Latch> latches;
  for (size_t i = 0; i < kDoomedQueues; ++i) {
    const Latch& first = latches.emplace_back(reads.owner);
    const Latch& second = latches.emplace_back(reads.owner);
    reads.enqueue(i, {first.event(), second.event()});
  }
  reads.flush(latches.back());
  try {
    // The specification leaves open what calls return once an event has failed.
    const UncheckedCalls unchecked;
    for (size_t i = 0; i < latches.size(); i += 2) setPair(latches[i], latches[i + 1]);
  } catch (const cl::Error&) {
    const UncheckedCalls unchecked;
    latches.clear();
    unsupported("a context that outlives a failed event");
  }
  reads.expectTerminated();
}

CLGATE_SUITE(FailedEvents, Case, Matrix("scale/failed/{case}"));

TEST_P(FailedEvents, TwoWaitsInTurn) {
  failPairs([](Latch& first, Latch& second) {
    first.open(kUserError);
    second.open(kUserError);
  });
}

TEST_P(FailedEvents, OneOfTwoWaits) {
  bool failsFirst = false;
  failPairs([&](Latch& first, Latch& second) {
    failsFirst = !failsFirst;
    first.open(failsFirst ? kUserError : CL_COMPLETE);
    second.open(failsFirst ? CL_COMPLETE : kUserError);
  });
}

TEST_P(FailedEvents, ManyWaitForOne) {
  DoomedReads reads(kDoomedQueues);
  Latch latch(reads.owner);
  for (size_t i = 0; i < 8 * kDoomedQueues; ++i) reads.enqueue(i % kDoomedQueues, {latch.event()});
  reads.flush(latch);
  latch.open(kUserError);
  reads.expectTerminated();
}

// A driver with this race fails on only some tries, which would make the gate tier unsteady.
CLGATE_SUITE(RacingFailures, Case, Matrix("scale/failed/{case}").tier(Tier::nightly));

TEST_P(RacingFailures, TwoWaitsFromThreads) {
  failPairs([](Latch& first, Latch& second) {
    onThreads([&](size_t thread) {
      const UncheckedCalls unchecked;
      if (thread < 2) (thread == 0 ? first : second).open(kUserError);
    });
  });
}

}  // namespace
}  // namespace clgate::scale_cases
