// What a command buffer holds and lets go, what it refuses, and its use from several threads.
#include <future>

#include "suites/extension/command_buffer.hpp"

namespace clgate::extension_cases {
namespace {

CLGATE_SUITE(ExtensionReplayLifetime, Case, Matrix("extension/cl_khr_command_buffer/{case}"));

// It holds the objects of its commands, but not the arguments of its kernels.
TEST_P(ExtensionReplayLifetime, HoldsItsObjects) {
  const ReplayQueue own;
  Tally tally;
  CommandBuffer commands(own);
  {
    const Tally source;
    commands.record("clCommandCopyBufferKHR", {}, source.buffer(), tally.buffer(), size_t{0}, size_t{0},
                    Tally::kItems * sizeof(cl_uint));
    commands.launch(tally.kernelFor(6));
  }
  commands.finalize();
  // These would take the place of what was freed.
  Tally newer;
  newer.step(own, 1);
  for (int replay = 0; replay < 2; ++replay) commands.replay(own);
  tally.expectStep(6);
  tally.check("a command buffer whose kernel and source were released");
  newer.check("a buffer that no command buffer names");
}

// A refused call must leave the command buffer as it was.
TEST_P(ExtensionReplayLifetime, Refusals) {
  const ReplayQueue own;
  Tally tally;
  const Tally source;
  const cl::Kernel advance = tally.kernelFor(1);
  CommandBuffer commands(own);
  const auto tryCopy = [&](const Placement& at, size_t offset) {
    return commands.tryRecord("clCommandCopyBufferKHR", at, nullptr, source.buffer(), tally.buffer(), offset,
                              size_t{0}, Tally::kItems * sizeof(cl_uint));
  };
  const SyncPoint first = commands.launch(advance);
  expectRefusal(commands.tryEnqueue(), CL_INVALID_OPERATION, "a replay before finalizing");
  expectRefusal(tryCopy({{first + 1000}}, 0), kInvalidSyncPoints, "an unknown sync-point");
  expectRefusal(tryCopy({}, 4), CL_INVALID_VALUE, "a recorded copy past the end");
  // Replaying what the driver should have refused could go out of bounds.
  if (!journal::entries().failures.empty()) return;
  commands.finalize();
  expectRefusal(tryCopy({}, 0), CL_INVALID_OPERATION, "recording after finalizing");
  if (commandBufferRevision() >= revision(0, 9, 1))
    expectRefusal(commands.tryFinalize(), CL_INVALID_OPERATION, "finalizing twice");
  commands.replay(own);
  tally.expectStep(1);
  tally.check("a command buffer after refused calls");
}

TEST_P(ExtensionReplayLifetime, HoldsItsQueue) {
  commandBufferRevision();
  Tally tally;
  const cl::Kernel advance = tally.kernelFor(2);
  CommandBuffer commands{ReplayQueue()};
  commands.launch(advance);
  commands.finalize();
  commands.enqueue().wait();
  tally.expectStep(2);
  tally.check("a command buffer whose queue was released");
}

TEST_P(ExtensionReplayLifetime, LetsItsBuffersGo) {
  commandBufferRevision();
  CallbackLog& deleted = CallbackLog::create();
  cl_mem watched = nullptr;
  {
    const ReplayQueue own;
    const std::array<Tally, 2> tallies;
    watched = tallies[0].buffer();
    must(clSetMemObjectDestructorCallback(watched, CallbackLog::onRelease<cl_mem>, deleted.tagged()));
    CommandBuffer commands(own);
    commands.record("clCommandCopyBufferKHR", {}, watched, tallies[1].buffer(), size_t{0}, size_t{0},
                    sizeof(cl_uint));
    commands.finalize();
    for (int replay = 0; replay < 2; ++replay) commands.replay(own);
  }
  deleted.await(1, watched, "the destructor callback of a recorded buffer");
}

// Each thread has its own queue, kernels and command buffers, in the one context.
TEST_P(ExtensionReplayLifetime, Threads) {
  constexpr size_t kThreads = 4;
  constexpr cl_uint kRecordings = 20;
  commandBufferRevision();
  std::array<Tally, kThreads> tallies;
  std::vector<std::future<void>> threads;
  std::vector<cl::Kernel> kernels;
  for (const Tally& tally : tallies) kernels.push_back(tally.kernelFor(kernels.size()));
  for (const cl::Kernel& advance : kernels) {
    threads.push_back(std::async(std::launch::async, [advance, own = std::make_shared<ReplayQueue>()] {
      for (cl_uint recording = 0; recording < kRecordings; ++recording) {
        CommandBuffer commands(*own);
        commands.launch(advance, {{commands.launch(advance)}});
        commands.finalize();
        commands.replay(*own);
      }
    }));
  }
  for (auto& thread : threads) thread.get();
  for (cl_uint i = 0; i < kThreads; ++i) {
    tallies[i].expectStep(i, 2 * kRecordings);
    tallies[i].check("command buffers of several threads");
  }
}

}  // namespace
}  // namespace clgate::extension_cases
