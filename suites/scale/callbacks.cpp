// Thousands of callbacks, each of which must run once. What they use is never freed, as a faulty driver may
// call back after the case has ended.
#include <atomic>
#include <deque>

#include "core/system/pause.hpp"
#include "fixtures/objects/events.hpp"
#include "fixtures/objects/racing_threads.hpp"
#include "suites/scale/ledger.hpp"
#include "suites/suite.hpp"

namespace clgate::scale_cases {
namespace {

constexpr size_t kManyCallbacks = 2100;

// Waits for as long as the count keeps rising, however slow the host is.
void awaitCount(size_t wanted, const std::function<size_t()>& count) {
  for (size_t seen = count(); seen < wanted && eventually([&] { return count() > seen; });) seen = count();
  giveTimeToMisbehave();
}

// The tags are 0 and up, and `objects` has the one that each tag's callback must be given.
void expectEachCalledOnce(const CallbackLog& log, const std::vector<void*>& objects) {
  awaitCount(objects.size(), [&] { return log.entries().size(); });
  std::vector<cl_uint> calls(objects.size());
  size_t strangers = 0;
  for (const auto& call : log.entries()) {
    ++calls[call.tag];
    if (call.object != objects[call.tag]) ++strangers;
  }
  EXPECT_THAT(calls, HasValues([](size_t) { return 1; }, "how often each callback ran"));
  EXPECT_THAT(strangers, OrFail(Eq(0), "callbacks were given another object"));
}

void* logCompletion(const cl::Event& event, CallbackLog& log, size_t tag) {
  must(clSetEventCallback(event(), CL_COMPLETE, CallbackLog::onEvent, log.tagged(static_cast<int>(tag))));
  return event();
}

CLGATE_SUITE(ManyCallbacks, Case, Matrix("scale/callback/{case}"));

TEST_P(ManyCallbacks, OnOneEvent) {
  auto& log = CallbackLog::create();
  Ledger ledger;
  Latch latch;
  const cl::Event launched = ledger.enqueueAfter(latch.event(), 1, queue());
  std::vector<void*> events;
  while (events.size() < kManyCallbacks)
    events.push_back(logCompletion(events.size() % 2 == 0 ? launched : latch.event(), log, events.size()));
  latch.open();
  queue().finish();
  expectEachCalledOnce(log, events);
}

// The events are released at once, and all complete together.
TEST_P(ManyCallbacks, OnWaitingLaunches) {
  auto& log = CallbackLog::create();
  Ledger ledger;
  Latch latch;
  std::vector<void*> events;
  for (cl_uint i = 0; i < kManyCallbacks; ++i)
    events.push_back(
        logCompletion(ledger.enqueueAfter(i == 0 ? latch.event() : cl::Event(), i, queue()), log, i));
  EXPECT_THAT(log.entries().size(), OrFail(Eq(0), "callbacks ran before their commands"));
  latch.open();
  ledger.expectAll("launches with callbacks");
  queue().finish();
  expectEachCalledOnce(log, events);
}

// Each is set at about the time when its command completes.
TEST_P(ManyCallbacks, SetWhileLaunchesRun) {
  auto& log = CallbackLog::create();
  Ledger ledger;
  std::vector<void*> events;
  for (cl_uint i = 0; i < kManyCallbacks; ++i) {
    const cl::Event launched = ledger.enqueueAfter({}, i, queue());
    queue().flush();
    for (cl_uint poll = 0; poll < i % 32; ++poll) executionStatus(launched);
    events.push_back(logCompletion(launched, log, i));
  }
  ledger.expectAll("launches with callbacks");
  queue().finish();
  expectEachCalledOnce(log, events);
}

TEST_P(ManyCallbacks, SetWhileAnotherThreadCompletes) {
  auto& log = CallbackLog::create();
  std::deque<Latch> latches(kManyCallbacks);
  std::vector<void*> events(latches.size());
  // The thread that completes the events follows close behind the one that sets the callbacks.
  std::atomic<size_t> begun = 0;
  onThreads([&](size_t thread) {
    for (size_t i = 0; i < latches.size() && thread < 2; ++i) {
      if (thread == 0) {
        begun = i + 1;
        events[i] = latches[i].event()();
        clSetEventCallback(latches[i].event()(), CL_COMPLETE, CallbackLog::onEvent,
                           log.tagged(static_cast<int>(i)));
      } else {
        while (begun <= i) std::this_thread::yield();
        latches[i].open();
      }
    }
  });
  expectEachCalledOnce(log, events);
}

// Each callback finds its read's data, and releases its event.
TEST_P(ManyCallbacks, SeeTheirReads) {
  struct Read {
    cl_uint word = 0;
    cl_uint seen = 0;
    std::atomic<size_t>* calls;
  };
  auto* calls = new std::atomic<size_t>;
  auto& reads = *new std::vector(kManyCallbacks, Read{.calls = calls});
  const Ledger ledger(reads.size());
  const auto onRead = [](cl_event event, cl_int, void* given) {
    Read& read = *static_cast<Read*>(given);
    read.seen = read.word;
    clReleaseEvent(event);
    ++*read.calls;
  };
  for (size_t i = 0; i < reads.size(); ++i) {
    cl_event done = nullptr;
    must(clEnqueueReadBuffer(queue()(), ledger.buffer()(), CL_FALSE, i * sizeof(cl_uint), sizeof(cl_uint),
                             &reads[i].word, 0, nullptr, &done));
    must(clSetEventCallback(done, CL_COMPLETE, onRead, &reads[i]));
  }
  queue().finish();
  awaitCount(reads.size(), [&] { return calls->load(); });
  if (*calls != reads.size()) abandon(Failure::plain("not every read's callback ran once"));
  std::vector<cl_uint> seen;
  for (const Read& read : reads) seen.push_back(read.seen);
  EXPECT_THAT(seen, HasValues(ledger.expected(), "what callbacks saw of their reads"));
}

// A pipeline that drives itself: each launch's callback enqueues the next.
struct Pipeline {
  // A driver may call back from inside clSetEventCallback, so this many calls may be on one stack.
  static constexpr cl_uint kSteps = 300;

  Ledger ledger;
  cl::CommandQueue target = queue();
  std::atomic<size_t> steps = 0;

  static void CL_CALLBACK step(cl_event, cl_int, void* given) {
    Pipeline& pipeline = *static_cast<Pipeline*>(given);
    if (++pipeline.steps > kSteps) return;
    try {
      const cl::Event launched = pipeline.ledger.enqueueAfter({}, pipeline.steps, pipeline.target);
      must(clSetEventCallback(launched(), CL_COMPLETE, step, given));
      pipeline.target.flush();
    } catch (const cl::Error&) {
      // The failed call is recorded, and the pipeline stops short.
    }
  }
};

TEST_P(ManyCallbacks, EachEnqueuesTheNext) {
  requireVersion(110);
  auto& pipeline = *new Pipeline;
  Pipeline::step(nullptr, CL_COMPLETE, &pipeline);
  awaitCount(Pipeline::kSteps + 1, [&] { return pipeline.steps.load(); });
  if (pipeline.steps <= Pipeline::kSteps) abandon(Failure::plain("a pipeline of callbacks stopped"));
  pipeline.ledger.expectAll("launches that callbacks enqueued");
}

TEST_P(ManyCallbacks, DestructorsOfOneBuffer) {
  requireVersion(110);
  constexpr int kDestructors = 300;
  auto& log = CallbackLog::create();
  cl::Buffer buffer = bufferWithWord(0);
  const std::vector<void*> objects(kDestructors, buffer());
  for (int tag = 0; tag < kDestructors; ++tag)
    buffer.setDestructorCallback(CallbackLog::onRelease, log.tagged(tag));
  buffer = cl::Buffer();
  expectEachCalledOnce(log, objects);
  expectRule(std::ranges::is_sorted(log.entries(), std::greater(), &CallbackLog::Entry::tag),
             "destructor callbacks did not run newest first");
}

// Each buffer is released while a read of it may still wait.
TEST_P(ManyCallbacks, DestructorsOfManyBuffers) {
  requireVersion(110);
  auto& log = CallbackLog::create();
  auto received = poisoned<cl_uint>(kManyCallbacks);
  std::vector<void*> objects;
  {
    const FinishingQueue target;
    for (cl_uint i = 0; i < received.size(); ++i) {
      cl::Buffer buffer = bufferWithWord(i);
      objects.push_back(buffer());
      buffer.setDestructorCallback(CallbackLog::onRelease, log.tagged(static_cast<int>(i)));
      target.enqueueReadBuffer(buffer, CL_FALSE, 0, sizeof i, &received[i]);
    }
  }
  EXPECT_THAT(received, HasValues(std::identity(), "reads of released buffers"));
  expectEachCalledOnce(log, objects);
}

}  // namespace
}  // namespace clgate::scale_cases
