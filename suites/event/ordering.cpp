// Markers, barriers, user events and the host's ways to wait.
#include "fixtures/objects/hashed_buffer.hpp"
#include "fixtures/objects/info.hpp"
#include "suites/suite.hpp"

namespace clgate::event_cases {
namespace {

constexpr cl_command_queue_properties kOutOfOrder = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;

struct Separator {
  const char* name;
  // One that is given `earlier` gets it from another queue; the rest wait for all before them in their own.
  bool takesList;
  // A marker sets `marked`, and holds back only the commands that wait for that.
  cl_int (*enqueue)(cl_command_queue target, const cl_event* earlier, cl_event* marked);
};

const std::vector<Separator> kSeparators{
    {"marker_1.1", false, [](auto target, auto, auto marked) { return clEnqueueMarker(target, marked); }},
    {"marker", false,
     [](auto target, auto, auto marked) { return clEnqueueMarkerWithWaitList(target, 0, nullptr, marked); }},
    {"barrier_1.1", false, [](auto target, auto, auto) { return clEnqueueBarrier(target); }},
    {"barrier", false,
     [](auto target, auto, auto) { return clEnqueueBarrierWithWaitList(target, 0, nullptr, nullptr); }},
    {"barrier_with_list", true,
     [](auto target, auto earlier, auto) {
       return clEnqueueBarrierWithWaitList(target, 1, earlier, nullptr);
     }},
    {"wait_for_events_1.1", true,
     [](auto target, auto earlier, auto) { return clEnqueueWaitForEvents(target, 1, earlier); }},
};

void expectSeparates(const Separator& separator, cl_command_queue_properties properties) {
  HashedBuffer data;
  const FinishingQueue other;
  const FinishingQueue target(properties);
  Latch latch;
  const cl::Event earlier = data.enqueueHash(separator.takesList ? other : target, {latch.event()});
  latch.flush(other);
  cl::Event marked;
  must(separator.enqueue(target(), &earlier(), &marked()));
  const cl::Event later =
      data.enqueueHash(target, marked() == nullptr ? std::vector<cl::Event>{} : std::vector{marked});
  latch.flush(target);
  if (marked() != nullptr) expectHeld(marked, "the marker");
  expectHeld(later, "the later command");
  latch.open();
  expectCompletes(later, "the later command");
  expectCompletes(earlier, "the earlier command");
  if (marked() != nullptr) {
    Info(clGetEventInfo, marked())
        .expect<cl_command_type>(CLGATE_INFO(CL_EVENT_COMMAND_TYPE), CL_COMMAND_MARKER);
  }
  data.expectResult(target, "two separated launches");
}

CLGATE_SUITE(Separators, TableCase<Separator>, Matrix("event/order/{row}/{case}").rows(kSeparators));

TEST_P(Separators, InOrder) { expectSeparates(row(), 0); }

TEST_P(Separators, OutOfOrder) { expectSeparates(row(), kOutOfOrder); }

// A barrier holds back all later commands, also those with a wait list of their own that is long complete.
void expectHeldByBarrier(decltype(&clEnqueueMarkerWithWaitList) enqueue, const std::string& what) {
  HashedBuffer data;
  const FinishingQueue target(kOutOfOrder);
  const cl::Event done = data.enqueueHash(target);
  target.finish();
  Latch latch;
  must(clEnqueueBarrierWithWaitList(target(), 1, latch.list(), nullptr));
  cl::Event fence;
  must(enqueue(target(), 1, &done(), &fence()));
  const cl::Event later = data.enqueueHash(target);
  latch.flush(target);
  expectHeld(fence, what);
  expectHeld(later, "the launch after " + what);
  latch.open();
  target.finish();
  data.expectResult(target, "two launches");
}

CLGATE_SUITE(AfterBarrier, Case, Matrix("event/after_barrier/{case}"));

TEST_P(AfterBarrier, MarkerWithList) { expectHeldByBarrier(clEnqueueMarkerWithWaitList, "the marker"); }

TEST_P(AfterBarrier, BarrierWithList) {
  expectHeldByBarrier(clEnqueueBarrierWithWaitList, "the second barrier");
}

CLGATE_SUITE(Ordering, Case, Matrix("event/order/{case}"));

TEST_P(Ordering, InOrderQueueHoldsLaterCommands) {
  HashedBuffer data;
  Latch latch;
  data.enqueueHash(queue(), {latch.event()});
  const cl::Event later = data.enqueueHash(queue());
  latch.flush(queue());
  expectHeld(later, "the later command");
  latch.open();
  data.expectResult(queue(), "two launches");
}

TEST_P(Ordering, ChainOverQueues) {
  HashedBuffer data;
  const std::array<FinishingQueue, 3> queues;
  std::vector<cl::Event> last;
  for (size_t link = 0; link < 300; ++link) {
    last = {data.enqueueHash(queues[link % 3], last)};
    queues[link % 3].flush();
  }
  expectCompletes(last[0], "the last launch");
  data.expectResult(queues[0], "a chain of launches");
}

TEST_P(Ordering, ChainOutOfOrder) {
  HashedBuffer data;
  const FinishingQueue target(kOutOfOrder);
  std::vector<cl::Event> last;
  for (size_t link = 0; link < 300; ++link) last = {data.enqueueHash(target, last)};
  target.finish();
  expectStatus(last[0], CL_COMPLETE, "after clFinish the last launch");
  data.expectResult(target, "a chain of launches");
}

TEST_P(Ordering, LongWaitList) {
  HashedBuffer data;
  const FinishingQueue target;
  std::array<Latch, 100> latches;
  std::vector<cl::Event> waits(latches.size());
  std::ranges::transform(latches, waits.begin(), &Latch::event);
  const cl::Event command = data.enqueueHash(target, waits);
  latches.back().flush(target);
  for (size_t i = 0; i + 1 < latches.size(); ++i) latches[i].open();
  expectHeld(command, "the command");
  latches.back().open();
  data.expectResult(target, "the launch");
}

TEST_P(Ordering, FlushStartsCommands) {
  HashedBuffer data;
  // A first launch may have to compile.
  data.enqueueHash(queue()).wait();
  const cl::Event command = data.enqueueHash(queue());
  queue().flush();
  expectRule(eventually([&] { return executionStatus(command) != CL_QUEUED; }),
             "a flushed command is never submitted");
  data.expectResult(queue(), "the launch");
}

// Applications count on it, though the specification does not say that clFlush returns.
TEST_P(Ordering, FlushReturnsWhileHeld) {
  if (flushWaitsForCommands(context()))
    return journal::warn("clFlush waits for commands that a user event holds");
  journal::show("a clFlush that returns while a user event holds a command");
}

TEST_P(Ordering, FinishWaitsForLongWork) {
  HashedBuffer data;
  const cl::Event command = data.enqueueHash(queue(), {}, HashedBuffer::kLong);
  queue().finish();
  expectStatus(command, CL_COMPLETE, "after clFinish the launch");
  data.expectResult(queue(), "the launch");
}

TEST_P(Ordering, HostWaitsForEveryEvent) {
  std::array<HashedBuffer, 3> data;
  const std::array<FinishingQueue, 3> queues;
  const std::vector events{data[0].enqueueHash(queues[0]),
                           data[1].enqueueHash(queues[1], {}, HashedBuffer::kLong),
                           data[2].enqueueHash(queues[2])};
  cl::Event::waitForEvents(events);
  for (const cl::Event& event : events) expectStatus(event, CL_COMPLETE, "after clWaitForEvents a launch");
  for (const HashedBuffer& each : data) each.expectResult(queue(), "the launch");
}

CLGATE_SUITE(UserEvent, Case, Matrix("event/user/{case}"));

TEST_P(UserEvent, Info) {
  Latch latch;
  const Info info(clGetEventInfo, latch.event()());
  info.expect<cl_command_queue>(CLGATE_INFO(CL_EVENT_COMMAND_QUEUE), nullptr);
  info.expect<cl_context>(CLGATE_INFO(CL_EVENT_CONTEXT), context()());
  info.expect<cl_command_type>(CLGATE_INFO(CL_EVENT_COMMAND_TYPE), CL_COMMAND_USER);
  expectStatus(latch.event(), CL_SUBMITTED, "a new user event");
  latch.open();
  expectCompletes(latch.event(), "the user event");
}

TEST_P(UserEvent, HoldsSeveralQueues) {
  std::array<HashedBuffer, 2> data;
  const std::array<FinishingQueue, 2> queues;
  Latch latch;
  const std::array commands{data[0].enqueueHash(queues[0], {latch.event()}),
                            data[1].enqueueHash(queues[1], {latch.event()})};
  for (const auto& each : queues) latch.flush(each);
  for (const auto& command : commands) expectHeld(command, "the command");
  latch.open();
  for (size_t i = 0; i < data.size(); ++i) data[i].expectResult(queues[i], "the launch");
}

}  // namespace
}  // namespace clgate::event_cases
