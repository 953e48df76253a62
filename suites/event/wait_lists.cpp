// Every kind of command waits for its whole wait list, and its event describes it.
#include "fixtures/objects/info.hpp"
#include "suites/event/commands.hpp"
#include "suites/suite.hpp"

namespace clgate::event_cases {
namespace {

cl::Event completedEvent() {
  Latch done;
  done.open();
  return done.event();
}

// The event that matters stands in the middle, as drivers have looked at only the first or the last.
void expectWaitsFor(const cl::Event& blocker, Latch& latch, CommandMemory& memory,
                    const cl::CommandQueue& target) {
  const cl::Event first = completedEvent();
  const cl::Event last = completedEvent();
  const cl::Event command = memory.enqueueCommand(target, {first(), blocker(), last()});
  latch.flush(target);
  expectHeld(command, "the command");
  latch.open();
  expectCompletes(command, "the command");
}

CLGATE_SUITE(WaitList, TableCase<CommandKind>, Matrix("event/wait_list/{row}/{case}").rows(commandKinds()));

TEST_P(WaitList, InOrder) {
  CommandMemory memory(row());
  const FinishingQueue target;
  Latch latch;
  memory.enqueueEarlierWrite(target, {});
  expectWaitsFor(latch.event(), latch, memory, target);
  target.finish();
  memory.expectResult();
}

TEST_P(WaitList, OutOfOrder) {
  CommandMemory memory(row());
  const FinishingQueue target(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  Latch latch;
  expectWaitsFor(memory.enqueueEarlierWrite(target, {latch.event()()}), latch, memory, target);
  target.finish();
  memory.expectResult();
}

TEST_P(WaitList, AcrossQueues) {
  CommandMemory memory(row());
  const FinishingQueue writer;
  const FinishingQueue target;
  Latch latch;
  const cl::Event written = memory.enqueueEarlierWrite(writer, {latch.event()()});
  latch.flush(writer);
  expectWaitsFor(written, latch, memory, target);
  writer.finish();
  memory.expectResult();
}

CLGATE_SUITE(CommandEvent, TableCase<CommandKind>, Matrix("event/{case}/{row}").rows(commandKinds()));

TEST_P(CommandEvent, Info) {
  CommandMemory memory(row());
  const FinishingQueue target;
  memory.enqueueEarlierWrite(target, {});
  const cl::Event command = memory.enqueueCommand(target, {});
  target.finish();
  const Info info(clGetEventInfo, command());
  info.expect<cl_command_queue>(CLGATE_INFO(CL_EVENT_COMMAND_QUEUE), target());
  info.expect<cl_context>(CLGATE_INFO(CL_EVENT_CONTEXT), context()());
  info.expect<cl_int>(CLGATE_INFO(CL_EVENT_COMMAND_EXECUTION_STATUS), CL_COMPLETE);
  EXPECT_THAT(info.value<cl_uint>(CLGATE_INFO(CL_EVENT_REFERENCE_COUNT)),
              OrFail(Gt(0U), "an event has no reference"));
  // That type is new in 3.0.
  if (row().type != CL_COMMAND_SVM_MIGRATE_MEM || runtimeVersion() >= 300) {
    info.expect<cl_command_type>(CLGATE_INFO(CL_EVENT_COMMAND_TYPE), row().type);
  }
  memory.expectResult();
}

TEST_P(CommandEvent, Profile) {
  CommandMemory memory(row());
  const FinishingQueue target(CL_QUEUE_PROFILING_ENABLE);
  memory.enqueueEarlierWrite(target, {});
  const cl::Event command = memory.enqueueCommand(target, {});
  target.finish();
  std::vector steps{CLGATE_INFO(CL_PROFILING_COMMAND_QUEUED), CLGATE_INFO(CL_PROFILING_COMMAND_SUBMIT),
                    CLGATE_INFO(CL_PROFILING_COMMAND_START), CLGATE_INFO(CL_PROFILING_COMMAND_END)};
  if (runtimeVersion() >= 200) steps.push_back(CLGATE_INFO(CL_PROFILING_COMMAND_COMPLETE));
  const Info info(clGetEventProfilingInfo, command());
  cl_ulong before = 0;
  for (const InfoName& step : steps) {
    const auto time = info.value<cl_ulong>(step);
    expectRule(time >= before, fmt::format("{} is earlier than the step before it", step.text),
               fmt::format("{} ns after {} ns", time, before));
    before = time;
  }
  memory.expectResult();
}

}  // namespace
}  // namespace clgate::event_cases
