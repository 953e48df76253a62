// Wait lists that are longer than a driver's inline array, bit mask or hardware packet.
#include <atomic>
#include <deque>
#include <future>

#include "core/system/pause.hpp"
#include "fixtures/objects/events.hpp"
#include "suites/scale/ledger.hpp"
#include "suites/suite.hpp"

namespace clgate::scale_cases {
namespace {

constexpr auto kListLengths = std::to_array<size_t>({6, 18, 66, 258, 1100});

// For each length, the event that comes last stands first, in the middle, and at the end.
std::vector<std::vector<cl_event>> listsAround(const Latch& late, const std::deque<Latch>& early) {
  std::vector<std::vector<cl_event>> lists;
  for (const size_t length : kListLengths) {
    for (const size_t position : {size_t{0}, length / 2, length - 1}) {
      auto& list = lists.emplace_back();
      for (size_t i = 0; i < length; ++i) list.push_back(i == position ? late.event()() : early[i].event()());
    }
  }
  return lists;
}

// Each waiting command has a queue and memory of its own.
struct Waiter {
  cl_uint word = 5;
  Ledger ledger;
  cl::Buffer other = bufferWithWord(0);
  FinishingQueue target;
  cl::Event done;
};

struct WaitingCommand {
  const char* name;
  void (*enqueue)(Waiter&, const CommandSlot&);
  int firstVersion = 110;
  // What the waiter then holds.
  cl_uint word = 5;
  cl_uint other = 0;
};

constexpr auto kWaitingCommands = std::to_array<WaitingCommand>({
    {"kernel", [](Waiter& w, const CommandSlot& at) { w.ledger.enqueue(1, at); }},
    {"read",
     [](Waiter& w, const CommandSlot& at) {
       must(clEnqueueReadBuffer(at.queue, w.other(), CL_FALSE, 0, sizeof w.word, &w.word, at.count, at.waits,
                                at.event));
     },
     110, 0, 0},
    {"write",
     [](Waiter& w, const CommandSlot& at) {
       must(clEnqueueWriteBuffer(at.queue, w.other(), CL_FALSE, 0, sizeof w.word, &w.word, at.count, at.waits,
                                 at.event));
     },
     110, 5, 5},
    {"copy",
     [](Waiter& w, const CommandSlot& at) {
       must(clEnqueueCopyBuffer(at.queue, w.ledger.buffer()(), w.other(), 0, 0, sizeof w.word, at.count,
                                at.waits, at.event));
     },
     110, 5, 1},
    {"marker",
     [](Waiter&, const CommandSlot& at) {
       must(clEnqueueMarkerWithWaitList(at.queue, at.count, at.waits, at.event));
     },
     120},
    {"barrier",
     [](Waiter&, const CommandSlot& at) {
       must(clEnqueueBarrierWithWaitList(at.queue, at.count, at.waits, at.event));
     },
     120},
});

CLGATE_SUITE(WideWait, TableCase<WaitingCommand>, Matrix("scale/wait_list/{row}").rows(kWaitingCommands));

TEST_P(WideWait, WaitsForEachEvent) {
  requireVersion(row().firstVersion);
  std::deque<Waiter> waiters(3 * kListLengths.size());
  std::deque<Latch> early(kListLengths.back());
  Latch late;
  const auto lists = listsAround(late, early);
  for (size_t i = 0; i < lists.size(); ++i) {
    Waiter& waiter = waiters[i];
    row().enqueue(waiter,
                  {waiter.target(), static_cast<cl_uint>(lists[i].size()), lists[i].data(), &waiter.done()});
    late.flush(waiter.target);
  }
  for (Latch& latch : early) latch.open();
  giveTimeToMisbehave();
  for (size_t i = 0; i < lists.size(); ++i) {
    const cl_int status = executionStatus(waiters[i].done);
    expectRule(status == CL_QUEUED || status == CL_SUBMITTED, "the command did not wait for its whole list",
               fmt::format("with {} events, its status is {}", lists[i].size(), status));
  }
  late.open();
  for (const Waiter& waiter : waiters) {
    expectCompletes(waiter.done, "the command");
    waiter.ledger.expectAll("a command with a long wait list");
    const std::vector<cl_uint> held{waiter.word, firstWordOf(waiter.other)};
    EXPECT_THAT(held, HasValues(std::vector{row().word, row().other}, "a transfer with a long wait list"));
  }
}

CLGATE_SUITE(WideWaits, Case, Matrix("scale/wait_list/{case}"));

TEST_P(WideWaits, OnTheHost) {
  std::atomic<bool> isOpen = false;
  std::vector<std::vector<cl_event>> lists;
  std::vector<std::future<void>> threads;
  std::deque<Latch> early(kListLengths.back());
  Latch late;
  lists = listsAround(late, early);
  for (const auto& list : lists) {
    threads.push_back(std::async(std::launch::async, [&] {
      must(clWaitForEvents(list.size(), list.data()));
      expectRule(isOpen, "clWaitForEvents did not wait for its whole list",
                 fmt::format("of {} events", list.size()));
    }));
  }
  for (Latch& latch : early) latch.open();
  giveTimeToMisbehave();
  isOpen = true;
  late.open();
  for (auto& thread : threads) thread.get();
}

// The events come from many queues, and the launch that is held back stands in the middle.
TEST_P(WideWaits, LaunchesOfManyQueues) {
  constexpr size_t kHeld = 20;
  std::deque<Waiter> writers(40);
  auto received = poisoned<cl_uint>(writers.size());
  const FinishingQueue reader;
  Latch latch;
  std::vector<cl::Event> launches;
  for (cl_uint round = 0; round < 8; ++round) {
    for (size_t i = 0; i < writers.size(); ++i) {
      const cl::Event after = i == kHeld && round == 7 ? latch.event() : cl::Event();
      launches.push_back(writers[i].ledger.enqueueAfter(after, round + i, writers[i].target));
    }
  }
  for (const Waiter& writer : writers) latch.flush(writer.target);
  cl::Event firstRead;
  for (size_t i = 0; i < writers.size(); ++i) {
    reader.enqueueReadBuffer(writers[i].ledger.buffer(), CL_FALSE, 0, sizeof(cl_uint), &received[i],
                             i == 0 ? &launches : nullptr, i == 0 ? &firstRead : nullptr);
  }
  latch.flush(reader);
  expectHeld(firstRead, "the read");
  latch.open();
  reader.finish();
  EXPECT_THAT(received, HasValues([&](size_t i) { return writers[i].ledger.expected()[0]; }, "the reads"));
}

TEST_P(WideWaits, OneEventManyTimes) {
  Ledger ledger;
  const FinishingQueue first;
  const FinishingQueue second;
  Latch latch;
  const cl::Event launched = ledger.enqueueAfter(latch.event(), 1, first);
  const std::vector<cl_event> list(300, launched());
  cl::Event last;
  ledger.enqueue(2, {second(), static_cast<cl_uint>(list.size()), list.data(), &last()});
  latch.flush(first);
  latch.flush(second);
  expectHeld(last, "the launch");
  latch.open();
  must(clWaitForEvents(list.size(), list.data()));
  ledger.expectAll("two launches", second);
}

// With no list, a marker waits for all earlier commands, in whatever order they end.
TEST_P(WideWaits, MarkerAfterUnorderedCommands) {
  requireVersion(120);
  const cl::Buffer buffer = bufferWithWord(9);
  auto received = poisoned<cl_uint>(kListLengths.back());
  const FinishingQueue target(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  Latch late;
  Latch early;
  for (size_t i = 0; i < received.size(); ++i) {
    must(clEnqueueReadBuffer(target(), buffer(), CL_FALSE, 0, sizeof(cl_uint), &received[i], 1,
                             (i == received.size() / 2 ? late : early).list(), nullptr));
  }
  cl::Event marker;
  target.enqueueMarkerWithWaitList(nullptr, &marker);
  late.flush(target);
  early.open();
  expectHeld(marker, "the marker");
  late.open();
  expectCompletes(marker, "the marker");
  EXPECT_THAT(received, HasValues([](size_t) { return 9; }, "the reads before a marker"));
}

}  // namespace
}  // namespace clgate::scale_cases
