// A command buffer among other commands, queues and events, and its queries.
#include "suites/extension/command_buffer.hpp"

namespace clgate::extension_cases {
namespace {

constexpr InfoName kStateQuery{0x1297, "CL_COMMAND_BUFFER_STATE_KHR"};
constexpr cl_uint kRecordingState = 0;
constexpr cl_uint kExecutableState = 1;
constexpr cl_command_type kCommandBufferCommand = 0x12A8;

// A finalized command buffer of a slow step and a quick one.
class TwoSteps {
 public:
  explicit TwoSteps(cl_command_queue_properties queueProperties = 0,
                    const std::vector<cl_properties>& properties = {})
      : own(queueProperties), commands(own, properties) {
    commands.launch(quick_, {{commands.launch(slow_)}});
    commands.finalize();
  }
  cl::Event enqueue(const std::vector<cl_event>& waits = {},
                    const std::vector<cl_command_queue>& queues = {}) {
    tally.expectStep(1, Tally::kSlowRounds);
    tally.expectStep(2);
    return commands.enqueue(waits, queues);
  }

  ReplayQueue own;
  Tally tally;

 private:
  cl::Kernel slow_ = tally.kernelFor(1, Tally::kSlowRounds);
  cl::Kernel quick_ = tally.kernelFor(2);

 public:
  CommandBuffer commands;
};

CLGATE_SUITE(ExtensionReplay, Case, Matrix("extension/cl_khr_command_buffer/{case}"));

TEST_P(ExtensionReplay, DeviceQueries) {
  const bool listsSupported = commandBufferRevision() >= revision(0, 9, 6);
  deviceInfo().value<cl_bitfield>({0x12A9, "CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR"});
  const auto required =
      deviceInfo().value<cl_bitfield>({0x12AA, "CL_DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR"});
  auto supported = device().info<cl_bitfield>(CL_DEVICE_QUEUE_PROPERTIES);
  if (listsSupported) {
    supported =
        deviceInfo().value<cl_bitfield>({0x129A, "CL_DEVICE_COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR"});
    expectRule((supported & CL_QUEUE_PROFILING_ENABLE) != 0, "command buffers cannot be profiled");
  }
  expectRule((required & ~supported) == 0, "command buffers require a queue property that is not supported");
}

TEST_P(ExtensionReplay, Queries) {
  const ReplayQueue own;
  const std::vector<cl_properties> properties{kCommandBufferFlags, 0, 0};
  CommandBuffer commands(own, properties);
  const Info info = commands.info();
  info.expect<cl_uint>({0x1295, "CL_COMMAND_BUFFER_NUM_QUEUES_KHR"}, 1);
  info.expect<cl_command_queue>({0x1294, "CL_COMMAND_BUFFER_QUEUES_KHR"}, own());
  info.expectList({0x1298, "CL_COMMAND_BUFFER_PROPERTIES_ARRAY_KHR"}, properties);
  if (commandBufferRevision() >= revision(0, 9, 2))
    info.expect<cl_context>({0x1299, "CL_COMMAND_BUFFER_CONTEXT_KHR"}, context()());

  const InfoName references{0x1296, "CL_COMMAND_BUFFER_REFERENCE_COUNT_KHR"};
  must(ExtensionFunction<cl_int(CommandBufferHandle)>{"clRetainCommandBufferKHR"}(commands.handle()));
  CommandBuffer second(commands.handle());
  info.expect<cl_uint>(references, 2);
  second.release();
  info.expect<cl_uint>(references, 1);
}

TEST_P(ExtensionReplay, States) {
  const ReplayQueue own;
  CommandBuffer commands(own);
  commands.barrier();
  commands.info().expect<cl_uint>(kStateQuery, kRecordingState);
  commands.finalize();
  commands.info().expect<cl_uint>(kStateQuery, kExecutableState);
  commands.replay(own);
  commands.info().expect<cl_uint>(kStateQuery, kExecutableState);
}

TEST_P(ExtensionReplay, Empty) {
  const ReplayQueue own;
  Tally tally;
  CommandBuffer commands(own);
  commands.finalize();
  tally.step(own, 1, Tally::kSlowRounds);
  expectCompletes(commands.enqueue(), "an empty command buffer");
  tally.check("the command before an empty command buffer");
}

TEST_P(ExtensionReplay, InOrderWithOtherCommands) {
  TwoSteps steps;
  steps.tally.step(steps.own, 3, Tally::kSlowRounds);
  steps.enqueue();
  steps.tally.step(steps.own, 4);
  steps.own.finish();
  steps.tally.check("a command buffer between two launches");
}

TEST_P(ExtensionReplay, Event) {
  TwoSteps steps;
  const cl::Event done = steps.enqueue();
  const Info info(clGetEventInfo, done());
  info.expect<cl_command_type>(CLGATE_INFO(CL_EVENT_COMMAND_TYPE), kCommandBufferCommand);
  info.expect<cl_command_queue>(CLGATE_INFO(CL_EVENT_COMMAND_QUEUE), steps.own());
  expectCompletes(done, "a command buffer");
  steps.tally.check("a command buffer whose event is complete");
}

TEST_P(ExtensionReplay, Profiling) {
  TwoSteps steps(CL_QUEUE_PROFILING_ENABLE);
  cl_ulong earlier = 0;
  for (int replay = 0; replay < 2; ++replay) {
    const cl::Event done = steps.enqueue();
    steps.own.finish();
    const Info info(clGetEventProfilingInfo, done());
    for (const InfoName name :
         {CLGATE_INFO(CL_PROFILING_COMMAND_QUEUED), CLGATE_INFO(CL_PROFILING_COMMAND_SUBMIT),
          CLGATE_INFO(CL_PROFILING_COMMAND_START), CLGATE_INFO(CL_PROFILING_COMMAND_END)}) {
      const auto time = info.value<cl_ulong>(name);
      expectRule(time >= earlier, fmt::format("{} of a command buffer is too early", name.text));
      // The next replay is queued by the host, whose clock need not agree closely with the device's.
      earlier = name.id == CL_PROFILING_COMMAND_END ? 1 : time;
    }
  }
}

struct ReplayOrder {
  const char* name;
  cl_command_queue_properties properties;
};

constexpr auto kReplayOrders =
    std::to_array<ReplayOrder>({{"in_order", 0}, {"out_of_order", CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE}});

CLGATE_SUITE(ExtensionReplayOrder, TableCase<ReplayOrder>,
             Matrix("extension/cl_khr_command_buffer/{case}/{row}").rows(kReplayOrders));

TEST_P(ExtensionReplayOrder, WaitsForUserEvent) {
  TwoSteps steps(row().properties);
  // A driver may compile at the first launch, which would hold back even a replay that does not wait.
  steps.enqueue();
  steps.own.finish();
  cl::UserEvent complete(context());
  complete.setStatus(CL_COMPLETE);
  Latch latch;
  const cl::Event done = steps.enqueue({complete(), latch.event()()});
  latch.flush(steps.own);
  expectHeld(done, "a command buffer");
  latch.open();
  expectCompletes(done, "a command buffer");
  steps.tally.check("a command buffer that waited for a user event");
}

// The command buffer's event alone could be held back while its commands run.
TEST_P(ExtensionReplayOrder, BetweenOtherQueues) {
  TwoSteps steps(row().properties);
  const FinishingQueue other;
  for (int replay = 0; replay < 2; ++replay) {
    Latch latch;
    const cl::Event first = steps.tally.step(other, 3, 1, {latch.event()});
    const cl::Event second = steps.enqueue({first()});
    const cl::Event third = steps.tally.step(other, 4, 1, {second});
    latch.flush(other);
    latch.flush(steps.own);
    expectHeld(third, "a launch after a command buffer");
    latch.open();
    other.finish();
    steps.own.finish();
  }
  steps.tally.check("a command buffer between the commands of another queue");
}

TEST_P(ExtensionReplayOrder, SubstituteQueue) {
  TwoSteps steps(row().properties);
  const ReplayQueue other(row().properties);
  const cl::Event first = steps.tally.step(other, 3, Tally::kSlowRounds);
  const cl::Event done =
      steps.enqueue(row().properties == 0 ? std::vector<cl_event>{} : std::vector{first()}, {other()});
  Info(clGetEventInfo, done()).expect<cl_command_queue>(CLGATE_INFO(CL_EVENT_COMMAND_QUEUE), other());
  other.finish();
  steps.tally.check("a command buffer on another queue");
  steps.enqueue();
  steps.own.finish();
  steps.tally.check("a command buffer that is back on its own queue");
}

// Each replay is enqueued while the earlier ones have not begun, and runs after them.
void replayBackToBack(cl_command_queue_properties queueProperties,
                      const std::vector<cl_properties>& properties) {
  TwoSteps steps(queueProperties, properties);
  Latch latch;
  cl::Event last = steps.enqueue({latch.event()()});
  for (int replay = 0; replay < 4; ++replay)
    last = queueProperties == 0 ? steps.enqueue() : steps.enqueue({last()});
  latch.open();
  steps.own.finish();
  steps.tally.check("replays that were pending together");
}

TEST_P(ExtensionReplayOrder, BackToBack) {
  commandBufferRevision(revision(0, 9, 8));
  replayBackToBack(row().properties, {});
}

TEST_P(ExtensionReplayOrder, SimultaneousUse) {
  replayBackToBack(row().properties, simultaneousUseProperties());
}

TEST_P(ExtensionReplay, ManyReplays) {
  const ReplayQueue own;
  Tally tally;
  const cl::Kernel advance = tally.kernelFor(9);
  CommandBuffer commands(own);
  commands.launch(advance);
  commands.finalize();
  for (int replay = 0; replay < 300; ++replay) commands.replay(own);
  tally.expectStep(9, 300);
  tally.check("300 replays");
}

TEST_P(ExtensionReplay, TwoRecordedInTurn) {
  const ReplayQueue own;
  Tally tally;
  const std::array kernels{tally.kernelFor(0), tally.kernelFor(1), tally.kernelFor(2), tally.kernelFor(3)};
  std::array both{CommandBuffer(own), CommandBuffer(own)};
  for (size_t i = 0; i < kernels.size(); ++i) both[i % 2].launch(kernels[i]);
  for (CommandBuffer& commands : both) commands.finalize();
  must(both[1].tryEnqueue());
  both[0].replay(own);
  for (const cl_uint operand : {1, 3, 0, 2}) tally.expectStep(operand);
  tally.check("two command buffers of one queue");
}

TEST_P(ExtensionReplay, ReleasedWhileRunning) {
  TwoSteps steps;
  steps.tally.step(steps.own, 3, 10 * Tally::kSlowRounds);
  steps.enqueue();
  steps.commands.release();
  steps.own.finish();
  steps.tally.check("a command buffer that was released while it ran");
}

// The copy waits for five launches, each of which is in its turn the slow one.
TEST_P(ExtensionReplayOrder, ManySyncPoints) {
  constexpr size_t kBytes = Tally::kItems * sizeof(cl_uint);
  const ReplayQueue own(row().properties);
  std::array<Tally, 5> tallies;
  for (size_t slow = 0; slow < tallies.size(); ++slow) {
    Tally copy;
    std::vector<cl::Kernel> kernels;
    CommandBuffer commands(own);
    Placement afterAll;
    for (Tally& tally : tallies) {
      const cl_uint rounds = &tally == &tallies[slow] ? Tally::kSlowRounds : 1;
      afterAll.after.push_back(commands.launch(kernels.emplace_back(tally.kernelFor(1, rounds))));
      tally.expectStep(1, rounds);
    }
    commands.record("clCommandCopyBufferKHR", afterAll, tallies[slow].buffer(), copy.buffer(), size_t{0},
                    size_t{0}, kBytes);
    commands.finalize();
    commands.replay(own);
    copy.expected = tallies[slow].expected;
    copy.check("a copy after five sync-points");
  }
}

TEST_P(ExtensionReplay, Callback) {
  TwoSteps steps;
  CallbackLog& log = CallbackLog::create();
  const cl::Event done = steps.enqueue();
  must(clSetEventCallback(done(), CL_COMPLETE, CallbackLog::onEvent, log.tagged()));
  steps.own.flush();
  done.wait();
  log.await(1, done(), "the callback of a command buffer");
}

}  // namespace
}  // namespace clgate::extension_cases
