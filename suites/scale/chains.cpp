// Thousands of commands that are all waiting at once. Drivers keep them in rings and pools of a fixed size,
// and some complete a chain of events by recursion.
#include <deque>

#include "fixtures/objects/events.hpp"
#include "suites/scale/ledger.hpp"
#include "suites/suite.hpp"

namespace clgate::scale_cases {
namespace {

struct ChainLength {
  const char* name;
  cl_uint links;
  Tier tier;
};

constexpr std::array kChainLengths{ChainLength{"4200", 4200, Tier::gate},
                                   ChainLength{"20000", 20000, Tier::nightly}};

void expectAllComplete(const std::vector<cl::Event>& events) {
  std::vector<cl_int> states;
  for (const cl::Event& event : events) states.push_back(executionStatus(event));
  EXPECT_THAT(states, HasValues([](size_t) { return CL_COMPLETE; }, "the status of earlier events"));
}

// Each launch waits for the one before it, and goes to the next of the queues.
void runChain(std::span<const FinishingQueue> queues, cl_uint links) {
  Ledger ledger;
  Latch latch;
  std::vector<cl::Event> events{latch.event()};
  for (cl_uint link = 0; link < links; ++link)
    events.push_back(ledger.enqueueAfter(events.back(), link, queues[link % queues.size()]));
  for (const FinishingQueue& each : queues) latch.flush(each);
  expectHeld(events.back(), "the last launch");
  latch.open();
  expectCompletes(events.back(), "the last launch");
  ledger.expectAll("a chain of launches");
  for (const FinishingQueue& each : queues) each.finish();
  expectAllComplete(events);
}

CLGATE_SUITE(Chains, TableCase<ChainLength>, Matrix("scale/chain/{row}/{case}").rows(kChainLengths));

TEST_P(Chains, InOrder) { runChain(std::array<FinishingQueue, 1>(), row().links); }

TEST_P(Chains, OutOfOrder) {
  runChain(std::array{FinishingQueue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)}, row().links);
}

TEST_P(Chains, AcrossQueues) { runChain(std::array<FinishingQueue, 3>(), row().links); }

// The application keeps no event but the newest, and the commands run as they come.
TEST_P(Chains, ReleasedEvents) {
  Ledger ledger;
  const std::array<FinishingQueue, 2> queues;
  cl::Event newest;
  for (cl_uint link = 0; link < row().links; ++link) {
    newest = ledger.enqueueAfter(newest, link, queues[link % 2]);
    queues[link % 2].flush();
  }
  expectCompletes(newest, "the last launch");
  ledger.expectAll("a chain of launches");
}

TEST_P(Chains, Markers) {
  requireVersion(120);
  Ledger ledger;
  const FinishingQueue target;
  Latch latch;
  cl::Event newest = ledger.enqueueAfter(latch.event(), 1, target);
  for (cl_uint link = 0; link < row().links; ++link) {
    const std::vector waits{std::exchange(newest, {})};
    target.enqueueMarkerWithWaitList(&waits, &newest);
  }
  latch.flush(target);
  expectHeld(newest, "the last marker");
  latch.open();
  expectCompletes(newest, "the last marker");
  ledger.expectAll("a launch before a chain of markers");
}

TEST_P(Chains, Barriers) {
  requireVersion(120);
  Ledger ledger;
  const FinishingQueue target(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  Latch latch;
  ledger.enqueueAfter(latch.event(), 0, target);
  // Each barrier waits for all commands before it, which takes some drivers cubic time.
  for (cl_uint link = 1; link < 200 + row().links / 64; ++link) {
    target.enqueueBarrierWithWaitList();
    ledger.enqueue(link, {target()});
  }
  latch.open();
  target.finish();
  ledger.expectAll("launches between barriers");
}

// A driver has a limited number of places for the device's timestamps.
TEST_P(Chains, ProfiledLaunches) {
  Ledger ledger;
  const FinishingQueue target(CL_QUEUE_PROFILING_ENABLE);
  std::vector<cl::Event> events;
  Latch latch;
  for (cl_uint link = 0; link < row().links; ++link)
    events.push_back(ledger.enqueueAfter(link == 0 ? latch.event() : cl::Event(), link, target));
  latch.open();
  target.finish();
  std::vector<cl_ulong> starts;
  std::vector<cl_ulong> ends;
  for (const cl::Event& event : events) {
    starts.push_back(event.getProfilingInfo<CL_PROFILING_COMMAND_START>());
    ends.push_back(event.getProfilingInfo<CL_PROFILING_COMMAND_END>());
  }
  expectRule(std::ranges::is_sorted(starts) && std::ranges::is_sorted(ends),
             "the profiling times of an in-order queue go backwards");
  expectRule(std::ranges::equal(starts, ends, std::less_equal()), "a launch ends before it starts");
  ledger.expectAll("timed launches");
}

// The driver must keep each launch's arguments until it runs.
TEST_P(Chains, WaitingArguments) {
  Ledger ledger(row().links);
  Latch latch;
  ledger.enqueueAfter(latch.event(), 0, queue());
  for (cl_uint link = 1; link < row().links; ++link) ledger.enqueue(link, {queue()()});
  latch.open();
  ledger.expectAll("the arguments of waiting launches");
}

// The driver must keep each fill's pattern until it runs.
TEST_P(Chains, WaitingFills) {
  requireVersion(120);
  auto words = poisoned<cl_uint>(row().links);
  const cl::Buffer buffer(context(), words.begin(), words.end(), false);
  Latch latch;
  for (cl_uint link = 0; link < row().links; ++link) {
    must(clEnqueueFillBuffer(queue()(), buffer(), &link, sizeof link, link * sizeof link, sizeof link,
                             link == 0 ? 1 : 0, link == 0 ? latch.list() : nullptr, nullptr));
  }
  latch.open();
  queue().enqueueReadBuffer(buffer, CL_TRUE, 0, words.size() * sizeof(cl_uint), words.data());
  EXPECT_THAT(words, HasValues(std::identity(), "the patterns of waiting fills"));
}

// Each piece goes through the same two buffers, and all of them are more than a staging area holds.
TEST_P(Chains, WaitingTransfers) {
  constexpr size_t kPieceWords = 1031;
  constexpr size_t kPieceBytes = kPieceWords * sizeof(cl_uint);
  const auto sent = iota<cl_uint>(row().links / 3 * kPieceWords);
  auto received = poisoned<cl_uint>(sent.size());
  const cl::Buffer first(context(), CL_MEM_READ_WRITE, kPieceBytes);
  const cl::Buffer second(context(), CL_MEM_READ_WRITE, kPieceBytes);
  const FinishingQueue target;
  Latch latch;
  const std::vector held{latch.event()};
  for (size_t at = 0; at < sent.size(); at += kPieceWords) {
    target.enqueueWriteBuffer(first, CL_FALSE, 0, kPieceBytes, &sent[at], at == 0 ? &held : nullptr);
    target.enqueueCopyBuffer(first, second, 0, 0, kPieceBytes);
    target.enqueueReadBuffer(second, CL_FALSE, 0, kPieceBytes, &received[at]);
  }
  latch.open();
  target.finish();
  EXPECT_THAT(received, HasValues(sent, "pieces that were written, copied and read"));
}

// Many commands wait for one event, each by its own wait list.
TEST_P(Chains, FanOut) {
  Ledger ledger;
  auto received = poisoned<cl_uint>(row().links);
  const FinishingQueue writer;
  const std::array<FinishingQueue, 3> readers;
  Latch latch;
  const std::vector written{ledger.enqueueAfter(latch.event(), 7, writer)};
  std::vector<cl::Event> reads(received.size());
  for (size_t i = 0; i < received.size(); ++i) {
    readers[i % readers.size()].enqueueReadBuffer(ledger.buffer(), CL_FALSE, 0, sizeof(cl_uint), &received[i],
                                                  &written, &reads[i]);
  }
  latch.flush(writer);
  latch.open();
  cl::WaitForEvents(reads);
  EXPECT_THAT(received, HasValues([&](size_t) { return ledger.expected()[0]; }, "reads after one launch"));
  expectAllComplete(reads);
}

// Some drivers take minutes over many thousands of user events, so `nightly` has no longer form.
CLGATE_SUITE(UserEventChain, Case, Matrix("scale/chain/{case}"));

// Each launch has a user event of its own, and the last is set first.
TEST_P(UserEventChain, UserEventsSetBackwards) {
  Ledger ledger;
  const FinishingQueue target;
  std::deque<Latch> latches(1050);
  cl::Event last;
  cl_uint value = 0;
  for (const Latch& latch : latches) last = ledger.enqueueAfter(latch.event(), ++value, target);
  for (size_t i = latches.size() - 1; i > 0; --i) latches[i].open();
  latches.front().flush(target);
  expectHeld(last, "the last launch");
  latches.front().open();
  ledger.expectAll("launches behind many user events", target);
}

}  // namespace
}  // namespace clgate::scale_cases
