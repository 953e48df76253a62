// Event callbacks, whenever they are set, and events that fail.
#include <atomic>

#include "fixtures/objects/hashed_buffer.hpp"
#include "fixtures/objects/info.hpp"
#include "suites/suite.hpp"

namespace clgate::event_cases {
namespace {

constexpr cl_int kPlantedError = -1234;

void logCallback(const cl::Event& event, cl_int status, CallbackLog& log, int tag = 0) {
  must(clSetEventCallback(event(), status, CallbackLog::onEvent, log.tagged(tag)));
}

void expectOneCall(const CallbackLog& log, const void* event, cl_int status) {
  const cl_int given = log.await(1, event, "the callback").front().status;
  // Before 2.0 it may be the status that the command has reached.
  const bool later = runtimeVersion() < 200 && given >= CL_COMPLETE && given < status;
  expectRule(given == status || later, "the callback was given the wrong status",
             fmt::format("{}, expected {}", given, status));
}

void expectErrorCall(const CallbackLog& log, const void* event) {
  const cl_int given = log.await(1, event, "the callback of a failed event").front().status;
  EXPECT_THAT(given, OrFail(Lt(0), "the callback of a failed event was given no error"));
}

struct Trigger {
  const char* name;
  cl_int status;
  int firstVersion;
};

constexpr std::array kTriggers{Trigger{"submitted", CL_SUBMITTED, 120}, Trigger{"running", CL_RUNNING, 120},
                               Trigger{"complete", CL_COMPLETE, 110}};

CLGATE_SUITE(StatusCallback, TableCase<Trigger>, Matrix("event/callback/{row}/{case}").rows(kTriggers));

TEST_P(StatusCallback, SetBefore) {
  requireVersion(row().firstVersion);
  auto& log = CallbackLog::create();
  HashedBuffer data;
  Latch latch;
  const cl::Event command = data.enqueueHash(queue(), {latch.event()});
  logCallback(command, row().status, log);
  latch.flush(queue());
  expectHeld(command, "the command");
  expectRule(row().status == CL_SUBMITTED || log.entries().empty(), "the callback ran before its command");
  latch.open();
  queue().finish();
  expectOneCall(log, command(), row().status);
}

TEST_P(StatusCallback, SetAfter) {
  requireVersion(row().firstVersion);
  auto& log = CallbackLog::create();
  HashedBuffer data;
  const cl::Event command = data.enqueueHash(queue());
  queue().finish();
  logCallback(command, row().status, log);
  expectOneCall(log, command(), row().status);
}

CLGATE_SUITE(EventCallback, Case, Matrix("event/callback/{case}"));

TEST_P(EventCallback, SeveralOnUserEvent) {
  auto& log = CallbackLog::create();
  Latch latch;
  for (const int tag : {1, 2, 3}) logCallback(latch.event(), CL_COMPLETE, log, tag);
  expectRule(log.entries().empty(), "a callback ran before its user event was set");
  latch.open();
  std::set<int> tags;
  for (const auto& call : log.await(3, latch.event()(), "a callback")) tags.insert(call.tag);
  EXPECT_THAT(tags.size(), OrFail(Eq(3), "callbacks were given the same user data"));
}

TEST_P(EventCallback, OnReleasedEvent) {
  auto& log = CallbackLog::create();
  HashedBuffer data;
  Latch latch;
  cl::Event command = data.enqueueHash(queue(), {latch.event()});
  const void* handle = command();
  logCallback(command, CL_COMPLETE, log);
  command = cl::Event();
  latch.open();
  queue().finish();
  expectOneCall(log, handle, CL_COMPLETE);
}

// As applications chain work: the callback lets another queue go on.
TEST_P(EventCallback, SetsUserEvent) {
  HashedBuffer data;
  const FinishingQueue other;
  // Outlives the case, and whoever clears the flag sets the event.
  struct Relay {
    cl::UserEvent event{context()};
    std::atomic<bool> pending = true;
    bool pass() {
      return pending.exchange(false) && clSetUserEventStatus(event(), CL_COMPLETE) == CL_SUCCESS;
    }
  };
  auto* relay = new Relay;
  const std::unique_ptr<Relay, void (*)(Relay*)> passAtLast(relay, [](Relay* left) { left->pass(); });
  Latch latch;
  const cl::Event first = data.enqueueHash(queue(), {latch.event()});
  data.enqueueHash(other, {relay->event});
  latch.flush(queue());
  latch.flush(other);
  const auto onComplete = [](cl_event, cl_int, void* given) { static_cast<Relay*>(given)->pass(); };
  must(clSetEventCallback(first(), CL_COMPLETE, onComplete, relay));
  latch.open();
  queue().finish();
  eventually([&] { return !relay->pending; });
  expectRule(!relay->pass(), "the callback did not run");
  data.expectResult(other, "two launches");
}

// A failed event may cost its context, so each of these has its own.
CLGATE_SUITE(FailedEvent, Case, Matrix("event/failed/{case}"));

TEST_P(FailedEvent, UserEventCallbacks) {
  const cl::Context own = newContext();
  auto& setBefore = CallbackLog::create();
  auto& setAfter = CallbackLog::create();
  const void* handle = nullptr;
  {
    Latch latch(own);
    handle = latch.event()();
    logCallback(latch.event(), CL_COMPLETE, setBefore);
    latch.open(kPlantedError);
    expectStatus(latch.event(), kPlantedError, "a failed user event");
    logCallback(latch.event(), CL_COMPLETE, setAfter);
  }
  expectErrorCall(setBefore, handle);
  expectErrorCall(setAfter, handle);
}

// What the queue does afterwards is up to the driver, so nothing waits for it, and its memory stays.
TEST_P(FailedEvent, TerminatesCommand) {
  const cl::Context own = newContext();
  const cl::CommandQueue target(must(clCreateCommandQueue(own(), device().id, 0, nullptr)));
  cl_uint secret = 7;
  const cl::Buffer buffer(own, CL_MEM_COPY_HOST_PTR, sizeof secret, &secret);
  static cl_uint received;
  received = 0;
  auto& log = CallbackLog::create();
  Latch latch(own);
  cl::Event command;
  must(clEnqueueReadBuffer(target(), buffer(), CL_FALSE, 0, sizeof received, &received, 1, latch.list(),
                           &command()));
  logCallback(command, CL_COMPLETE, log);
  latch.flush(target);
  latch.open(kPlantedError);
  eventually([&] { return executionStatus(command) <= CL_COMPLETE; });
  const cl_int status = executionStatus(command);
  EXPECT_THAT(status, OrFail(Lt(0), "a command that waits for a failed event is not terminated"));
  EXPECT_THAT(received, OrFail(Eq(0), "a command that waits for a failed event was run"));
  if (status < 0) expectErrorCall(log, command());
}

}  // namespace
}  // namespace clgate::event_cases
