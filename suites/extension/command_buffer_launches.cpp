// A recorded launch keeps what its kernel and its range were when it was recorded.
#include "fixtures/objects/captured_output.hpp"
#include "fixtures/objects/memory/images.hpp"
#include "suites/extension/command_buffer.hpp"
#include "suites/extension/launch_probes.hpp"

namespace clgate::extension_cases {
namespace {

CLGATE_SUITE(ExtensionRecordedLaunch, Case, Matrix("extension/cl_khr_command_buffer/{case}"));

TEST_P(ExtensionRecordedLaunch, KeepsValueArguments) {
  const ReplayQueue own;
  Tally tally;
  cl::Kernel advance = tally.kernelFor(1);
  CommandBuffer commands(own);
  const SyncPoint first = commands.launch(advance);
  advance.setArg(1, cl_uint{10});
  commands.launch(advance, {{first}});
  commands.finalize();
  advance.setArg(1, cl_uint{1000});
  for (int replay = 0; replay < 2; ++replay) {
    commands.replay(own);
    tally.expectStep(1);
    tally.expectStep(10);
  }
  tally.check("launches that were recorded with different values");
}

TEST_P(ExtensionRecordedLaunch, KeepsBufferArguments) {
  const ReplayQueue own;
  std::array<Tally, 3> tallies;
  cl::Kernel advance = tallies[0].kernelFor(5);
  CommandBuffer commands(own);
  for (size_t i = 0; i < 2; ++i) {
    commands.launch(advance);
    tallies[i].expectStep(5);
    advance.setArg(0, tallies[i + 1].buffer);
  }
  commands.finalize();
  commands.replay(own);
  for (const Tally& tally : tallies) tally.check("launches that were recorded with different buffers");
}

// The kernel object is launched in the ordinary way before, between and after the replays.
TEST_P(ExtensionRecordedLaunch, SharesKernelWithQueue) {
  const ReplayQueue own;
  Tally tally;
  cl::Kernel advance = tally.kernelFor(7);
  CommandBuffer commands(own);
  commands.launch(advance);
  own.enqueueNDRangeKernel(advance, cl::NullRange, Tally::kItems);
  tally.expectStep(7);
  commands.finalize();
  advance.setArg(1, cl_uint{8});
  for (int replay = 0; replay < 2; ++replay) {
    must(commands.tryEnqueue());
    own.enqueueNDRangeKernel(advance, cl::NullRange, Tally::kItems);
    own.finish();
    tally.expectStep(7);
    tally.expectStep(8);
  }
  tally.check("a kernel that is both recorded and enqueued");
}

TEST_P(ExtensionRecordedLaunch, Ranges) {
  const ReplayQueue own;
  for (const NdRange& range : {NdRange{.global = {24}, .local = {4}, .offset = {5}},
                               NdRange{.global = {6, 4}, .local = {3, 2}, .offset = {1, 7}},
                               NdRange{.global = {4, 3, 2}, .local = {2, 1, 2}, .offset = {3, 2, 1}}}) {
    RangeProbe probe;
    CommandBuffer commands(own);
    probe.requireGroups(range);
    NdRange given = range;
    commands.launch(probe.kernel, {}, given);
    for (auto* sizes : {&given.global, &given.local, &given.offset}) std::ranges::fill(*sizes, 1);
    commands.finalize();
    for (int replay = 0; replay < 2; ++replay) {
      commands.replay(own);
      probe.check(range, "the range of a recorded launch");
    }
  }
}

TEST_P(ExtensionRecordedLaunch, LocalAndStructArguments) {
  const ReplayQueue own;
  ArgumentProbe probe;
  CommandBuffer commands(own);
  commands.launch(probe.kernel, {}, probe.range());
  commands.finalize();
  for (int replay = 0; replay < 2; ++replay) {
    commands.replay(own);
    probe.check("local and struct arguments of a recorded launch");
  }
}

TEST_P(ExtensionRecordedLaunch, ImageArguments) {
  const ReplayQueue own;
  const auto format = memory::listedFormat(k2d, memory::kRgbaBytes);
  memory::Model model;
  const auto from = makeImage(model, {k2d, format});
  const auto to = makeImage(model, {k2d, format});
  const cl::Kernel moving = kernel("memory/pixels.cl").with(from.handle, to.handle).prepared();
  CommandBuffer commands(own);
  commands.launch(moving, {}, {.global = {from.extent[0], from.extent[1]}});
  commands.finalize();
  for (int replay = 0; replay < 2; ++replay) {
    writeImage(from, from.whole(), memory::Pitches::implied);
    model.begin("a recorded launch with images", "");
    std::memcpy(to.storage.get(), from.storage.get(), from.layout.slicePitch);
    commands.replay(own);
    model.end();
  }
}

TEST_P(ExtensionRecordedLaunch, SvmArguments) {
  const ReplayQueue own;
  SvmTally tally;
  CommandBuffer commands(own);
  const cl::Kernel advance = tally.kernelFor(3);
  must(clSetKernelArgSVMPointer(advance(), 0, tally.pointer()));
  commands.launch(advance);
  commands.finalize();
  for (int replay = 0; replay < 2; ++replay) {
    commands.replay(own);
    tally.expectStep(3);
  }
  tally.checkSvm("a recorded launch with an SVM pointer");
}

TEST_P(ExtensionRecordedLaunch, PrintsOnEachReplay) {
  const ReplayQueue own;
  if (!offersCapability(CommandBufferCapability::kernelPrintf)) unsupported("printf in command buffers");
  const Program& saying =
      program(Source{R"(kernel void say(int number) { printf("%d;", number); })"}, {{"say", 1}});
  const std::array kernels{kernel(saying).with(1).prepared(), kernel(saying).with(2).prepared()};
  CommandBuffer commands(own);
  for (const cl::Kernel& say : kernels) commands.launch(say, {}, {.global = {1}});
  commands.finalize();
  for (int replay = 0; replay < 2; ++replay) {
    const std::string printed = capturedOutput([&] { commands.replay(own); });
    // Only the end of the whole command buffer has to flush the output.
    expectRule(printed == "1;2;" || printed == "2;1;", "a replay prints the wrong text", printed);
  }
}

}  // namespace
}  // namespace clgate::extension_cases
