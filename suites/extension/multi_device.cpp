// cl_khr_command_buffer_multi_device: one command buffer on several queues, and its copies for other queues.
#include "fixtures/device/listing.hpp"
#include "fixtures/objects/partition.hpp"
#include "suites/extension/command_buffer.hpp"

namespace clgate::extension_cases {
namespace {

constexpr cl_bitfield kUniversalSync = 1 << 0;
constexpr cl_bitfield kRemapQueues = 1 << 1;
constexpr cl_bitfield kAutomaticRemap = 1 << 2;

void requireMultiDevice(cl_bitfield capabilities = 0) {
  requireRevision("cl_khr_command_buffer_multi_device", revision(0, 9, 0), revision(0, 9, 2));
  const auto offered =
      ownPlatformInfo().value<cl_bitfield>({0x0908, "CL_PLATFORM_COMMAND_BUFFER_CAPABILITIES_KHR"});
  if ((capabilities & ~offered) != 0)
    unsupported(fmt::format("the command buffer capabilities {:#x} of a platform", capabilities));
}

// The copy is replayed after the original is gone.
void checkRemap(cl_bool isAutomatic) {
  const ReplayQueue own;
  const ReplayQueue other;
  Tally tally;
  const std::array kernels{tally.kernelFor(1, Tally::kSlowRounds), tally.kernelFor(2)};
  CommandBuffer original(own);
  original.launch(kernels[1], {{original.launch(kernels[0])}});
  original.finalize();
  CommandBuffer copy(must(
      ExtensionFunction<CommandBufferHandle(CommandBufferHandle, cl_bool, cl_uint, const cl_command_queue*,
                                            cl_uint, const CommandHandle*, CommandHandle*, cl_int*)>{
          "clRemapCommandBufferKHR"}(original.handle(), isAutomatic, 1, &other(), 0, nullptr, nullptr,
                                     nullptr)));
  copy.info().expect<cl_command_queue>({0x1294, "CL_COMMAND_BUFFER_QUEUES_KHR"}, other());
  original.replay(own);
  original.release();
  copy.replay(other);
  for (int replay = 0; replay < 2; ++replay) {
    tally.expectStep(1, Tally::kSlowRounds);
    tally.expectStep(2);
  }
  tally.check("a remapped command buffer");
}

CLGATE_SUITE(ExtensionMultiDevice, Case, Matrix("extension/cl_khr_command_buffer_multi_device/{case}"));

TEST_P(ExtensionMultiDevice, Queries) {
  requireMultiDevice();
  const auto count = deviceInfo().value<cl_uint>({0x12AB, "CL_DEVICE_COMMAND_BUFFER_NUM_SYNC_DEVICES_KHR"});
  const auto peers = deviceInfo().list<cl_device_id>({0x12AC, "CL_DEVICE_COMMAND_BUFFER_SYNC_DEVICES_KHR"});
  EXPECT_THAT(peers.size(), OrFail(Eq(count), "the devices to synchronize with disagree with their number"));
  for (cl_device_id peer : peers) {
    expectRule(listHas(devicesOf(device().platform), peer), "a device to synchronize with is no root device");
  }
}

TEST_P(ExtensionMultiDevice, TwoQueues) {
  requireMultiDevice(kUniversalSync);
  if (!offersCapability(CommandBufferCapability::multipleQueues))
    unsupported("command buffers with several queues of one device");
  const std::array<ReplayQueue, 2> queues{ReplayQueue(), ReplayQueue()};
  Tally tally;
  const std::array<cl_uint, 4> rounds{Tally::kSlowRounds, 1, Tally::kSlowRounds, Tally::kSlowRounds};
  std::vector<cl::Kernel> kernels;
  CommandBuffer commands(std::vector{queues[0](), queues[1]()}, {});
  std::vector<SyncPoint> last;
  for (cl_uint i = 0; i < rounds.size(); ++i)
    last = {commands.launch(kernels.emplace_back(tally.kernelFor(i, rounds[i])), {last, queues[i % 2]()})};
  commands.finalize();
  commands.info().expectList<cl_command_queue>({0x1294, "CL_COMMAND_BUFFER_QUEUES_KHR"},
                                               {queues[0](), queues[1]()});
  for (int replay = 0; replay < 2; ++replay) {
    commands.enqueue().wait();
    for (cl_uint i = 0; i < rounds.size(); ++i) tally.expectStep(i, rounds[i]);
    tally.check("a command buffer of two queues");
    for (const ReplayQueue& used : queues) used.finish();
  }
}

// One device copies the values to a second buffer, from which the other copies them on to a third.
TEST_P(ExtensionMultiDevice, TwoDevices) {
  requireMultiDevice(kUniversalSync);
  const auto pair = devicePair();
  for (const cl::Device& member : pair) {
    if (!splitNames(member.getInfo<CL_DEVICE_EXTENSIONS>(), ' ')
             .contains("cl_khr_command_buffer_multi_device"))
      unsupported("a second device with cl_khr_command_buffer_multi_device");
  }
  constexpr size_t kBytes = 1 << 18;
  const cl::Context both = newContext({pair[0](), pair[1]()});
  const std::array<ReplayQueue, 2> queues{ReplayQueue(0, both, pair[0]()), ReplayQueue(0, both, pair[1]())};
  std::array<cl::Buffer, 3> buffers;
  for (cl::Buffer& buffer : buffers) buffer = cl::Buffer(both, CL_MEM_READ_WRITE, kBytes);
  CommandBuffer commands(std::vector{queues[0](), queues[1]()}, {});
  std::vector<SyncPoint> last;
  for (size_t i = 0; i < 2; ++i) {
    last = {commands.record("clCommandCopyBufferKHR", {last, queues[i]()}, buffers[i](), buffers[i + 1](),
                            size_t{0}, size_t{0}, kBytes)};
  }
  commands.finalize();
  for (uint64_t seed = 1; seed <= 2; ++seed) {
    const auto sent = seeded<cl_uchar>(kBytes, 0, 255, seed);
    auto received = poisoned<cl_uchar>(kBytes);
    queues[0].enqueueWriteBuffer(buffers[0], CL_TRUE, 0, kBytes, sent.data());
    commands.enqueue().wait();
    for (const ReplayQueue& used : queues) used.finish();
    queues[0].enqueueReadBuffer(buffers[2], CL_TRUE, 0, kBytes, received.data());
    EXPECT_THAT(received, HasValues(sent, "a command buffer of two devices"));
  }
}

TEST_P(ExtensionMultiDevice, Remap) {
  requireMultiDevice(kRemapQueues);
  checkRemap(CL_FALSE);
}

TEST_P(ExtensionMultiDevice, AutomaticRemap) {
  requireMultiDevice(kRemapQueues | kAutomaticRemap);
  checkRemap(CL_TRUE);
}

}  // namespace
}  // namespace clgate::extension_cases
