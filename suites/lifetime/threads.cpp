// Several threads at once. Each has kernel objects of its own, as setting arguments is not thread-safe.
#include <thread>

#include "fixtures/objects/answer_program.hpp"
#include "fixtures/objects/hashed_buffer.hpp"
#include "fixtures/objects/info.hpp"
#include "fixtures/objects/racing_threads.hpp"
#include "suites/suite.hpp"

namespace clgate::lifetime_cases {
namespace {

CLGATE_SUITE(Threads, Case, Matrix("lifetime/threads/{case}"));

TEST_P(Threads, Builds) {
  require("compiler");
  const std::array<FinishingQueue, kRacingThreads> queues;
  onThreads([&](size_t thread) {
    const cl::Program made = built(answerProgram("THREAD"), fmt::format("-D THREAD={}", thread));
    expectAnswer(made, static_cast<cl_int>(thread), "a thread's own build", queues[thread]);
  });
}

TEST_P(Threads, OwnQueues) {
  const cl::Program& work = program("event/work.cl").handle;
  onThreads([&](size_t) {
    const FinishingQueue own;
    for (int round = 0; round < 10; ++round) {
      HashedBuffer data(context(), work);
      for (int launch = 0; launch < 20; ++launch) data.enqueueHash(own);
      data.expectResult(own, "a thread's launches");
    }
  });
}

TEST_P(Threads, SharedQueue) {
  std::array<HashedBuffer, kRacingThreads> data;
  const FinishingQueue shared;
  onThreads([&](size_t thread) {
    for (int launch = 1; launch <= 200; ++launch) {
      const cl::Event launched = data[thread].enqueueHash(shared);
      if (launch % 50 == 0) expectCompletes(launched, "a thread's launch");
    }
    data[thread].expectResult(shared, "a thread's launches");
  });
}

TEST_P(Threads, WokenByUserEvent) {
  HashedBuffer data;
  const FinishingQueue shared;
  Latch latch;
  const cl::Event command = data.enqueueHash(shared, {latch.event()});
  onThreads([&](size_t thread) {
    if (thread == 0) {
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
      return latch.open();
    }
    if (thread == 1) return expectCompletes(latch.event(), "the user event");
    if (thread == 2) return expectCompletes(command, "the launch");
    shared.finish();
    expectStatus(command, CL_COMPLETE, "after clFinish the launch");
  });
  data.expectResult(shared, "the launch");
}

TEST_P(Threads, RetainAndRelease) {
  const cl::Program made = answerProgram("1");
  const Info info(clGetProgramInfo, made());
  const auto name = CLGATE_INFO(CL_PROGRAM_REFERENCE_COUNT);
  const auto start = info.value<cl_uint>(name);
  constexpr cl_uint kEach = 2000;
  const auto change = [&](cl_int (*step)(cl_program)) {
    onThreads([&](size_t) {
      for (cl_uint i = 0; i < kEach; ++i) must(step(made()));
    });
  };
  change(clRetainProgram);
  if (info.value<cl_uint>(name) != start + kRacingThreads * kEach)
    abandon(Failure::plain("retains from threads are lost"));
  change(clReleaseProgram);
  info.expect<cl_uint>(name, start);
}

}  // namespace
}  // namespace clgate::lifetime_cases
