// Each command that a command buffer can hold, alone and in seeded graphs, against the host model.
#include "suites/extension/recording.hpp"

namespace clgate::extension_cases {
namespace {

using memory::Model;
using memory::ModelBuffer;

constexpr size_t kRecordedBytes = 2000;

struct RecordedStorage {
  const char* name;
  cl_mem_flags flags;
  bool isSubBuffer = false;
};

constexpr auto kRecordedStorage = std::to_array<RecordedStorage>({{"plain", CL_MEM_READ_WRITE},
                                                                  {"use_host_ptr", CL_MEM_USE_HOST_PTR},
                                                                  {"sub_buffer", CL_MEM_READ_WRITE, true}});

ModelBuffer recordedBuffer(Model& model, const RecordedStorage& storage) {
  if (!storage.isSubBuffer) return makeBuffer(model, {kRecordedBytes, storage.flags});
  const size_t origin = memory::subBufferStep();
  return makeSubBuffer(makeBuffer(model, {2 * origin + kRecordedBytes}), {origin, kRecordedBytes});
}

class RecordedOnBuffers : public TableCase<RecordedStorage> {
 protected:
  static void replayOnPair(const char* subject,
                           void (*record)(Recording&, const ModelBuffer& from, const ModelBuffer& to)) {
    commandBufferRevision();
    Model model;
    const ModelBuffer from = recordedBuffer(model, row());
    const ModelBuffer to = recordedBuffer(model, row());
    Recording recording(model, subject);
    record(recording, from, to);
    recording.replayAround([&] {
      writeBuffer(from, {0, from.size});
      mapBuffer(to, {{0, to.size}}, CL_MAP_WRITE);
    });
  }
};

CLGATE_SUITE(ExtensionRecordedBuffer, RecordedOnBuffers,
             Matrix("extension/cl_khr_command_buffer/{case}/{row}").rows(kRecordedStorage));

TEST_P(ExtensionRecordedBuffer, Copy) {
  replayOnPair("clCommandCopyBufferKHR", [](Recording& recording, const auto& from, const auto& to) {
    recording.copy(from, {3, 701}, to, 130);
    recording.copy(from, {kRecordedBytes - 1, 1}, to, 0);
    recording.copy(to, {100, 333}, to, kRecordedBytes - 333);
  });
}

TEST_P(ExtensionRecordedBuffer, CopyRect) {
  replayOnPair("clCommandCopyBufferRectKHR", [](Recording& recording, const auto& from, const auto& to) {
    recording.copyRect(from, {{3, 2, 1}, 31, 31 * 9}, to, {{5, 1, 2}, 23, 23 * 7}, {13, 4, 3});
    recording.copyRect(from, {{7, 0, 0}}, to, {{1, 3, 4}, 40, 240}, {9, 2, 2});
  });
}

TEST_P(ExtensionRecordedBuffer, Fill) {
  replayOnPair("clCommandFillBufferKHR", [](Recording& recording, const auto&, const auto& to) {
    for (size_t pattern = 1; pattern <= 128; pattern *= 2)
      recording.fill(to, {5 * pattern, 3 * pattern}, pattern);
  });
}

TEST_P(ExtensionRecordedBuffer, Launch) {
  replayOnPair("clCommandNDRangeKernelKHR", [](Recording& recording, const auto& from, const auto& to) {
    recording.mix(from, {5, 777}, to, 64);
    recording.mix(to, {100, 901}, from, 1);
  });
}

constexpr std::array kRecordedImageTypes{k1d, k1dArray, k2d, k2dArray, k3d};

class RecordedOnImages : public TableCase<ImageType> {
 protected:
  static void replayOnImage(const char* subject,
                            void (*record)(Recording&, const memory::ModelImage& image,
                                           const memory::ModelImage& other, const ModelBuffer& buffer)) {
    commandBufferRevision();
    const memory::ImageSpec spec{row(), memory::listedFormat(row(), memory::kRgbaBytes)};
    Model model;
    const auto image = makeImage(model, spec);
    const auto other = makeImage(model, spec);
    const ModelBuffer buffer = makeBuffer(model, {kRecordedBytes});
    Recording recording(model, subject);
    record(recording, image, other, buffer);
    recording.replayAround([&] {
      writeImage(image, image.whole(), memory::Pitches::implied);
      writeBuffer(buffer, {0, buffer.size});
    });
  }
};

CLGATE_SUITE(ExtensionRecordedImage, RecordedOnImages,
             Matrix("extension/cl_khr_command_buffer/{case}/{row}").rows(kRecordedImageTypes));

TEST_P(ExtensionRecordedImage, CopyImage) {
  replayOnImage("clCommandCopyImageKHR", [](Recording& recording, auto& image, auto& other, auto&) {
    recording.copy(image, image.inner(), other, image.type.origin({6, 1, 2}));
  });
}

TEST_P(ExtensionRecordedImage, CopyImageToBuffer) {
  replayOnImage("clCommandCopyImageToBufferKHR", [](Recording& recording, auto& image, auto&, auto& buffer) {
    recording.copy(image, image.inner(), buffer, 52);
  });
}

TEST_P(ExtensionRecordedImage, CopyBufferToImage) {
  replayOnImage("clCommandCopyBufferToImageKHR", [](Recording& recording, auto& image, auto&, auto& buffer) {
    recording.copy(buffer, 52, image, image.inner());
  });
}

TEST_P(ExtensionRecordedImage, FillImage) {
  replayOnImage("clCommandFillImageKHR", [](Recording& recording, auto& image, auto&, auto&) {
    recording.fill(image, image.inner());
  });
}

void replayOnSvm(const memory::Grain& grain, const char* subject,
                 void (*record)(Recording&, const memory::ModelSvm& from, const memory::ModelSvm& to)) {
  commandBufferRevision(revision(0, 9, 4));
  Model model;
  const auto from = makeSvm(model, grain, kRecordedBytes);
  const auto to = makeSvm(model, grain, kRecordedBytes);
  Recording recording(model, subject);
  record(recording, from, to);
  recording.replayAround([&] {
    writeSvm(from, {0, from.size});
    writeSvm(to, {0, to.size});
  });
}

CLGATE_SUITE(
    ExtensionRecordedSvm, TableCase<memory::Grain>,
    Matrix("extension/cl_khr_command_buffer/{case}/{row}").rows(std::array{memory::kCoarse, memory::kFine}));

TEST_P(ExtensionRecordedSvm, CopySvm) {
  replayOnSvm(row(), "clCommandSVMMemcpyKHR", [](Recording& recording, auto& from, auto& to) {
    recording.copy(from, {3, 701}, to, 130);
  });
}

TEST_P(ExtensionRecordedSvm, FillSvm) {
  replayOnSvm(row(), "clCommandSVMMemFillKHR", [](Recording& recording, auto&, auto& to) {
    for (size_t pattern = 1; pattern <= 128; pattern *= 2)
      recording.fill(to, {5 * pattern, 3 * pattern}, pattern);
  });
}

enum class OrderedBy { queue, syncPoints, barriers };

struct RecordedGraph {
  std::string name;
  OrderedBy order;
  uint64_t seed;
  size_t commands;
  Tier tier;
};

std::vector<RecordedGraph> recordedGraphs() {
  std::vector<RecordedGraph> graphs;
  for (const auto& [name, order] : {std::pair{"in_order", OrderedBy::queue},
                                    {"sync_points", OrderedBy::syncPoints},
                                    {"barriers", OrderedBy::barriers}}) {
    for (uint64_t seed = 1; seed <= 40; ++seed) {
      // Every fourth is longer than a driver's first table of commands is likely to be.
      graphs.push_back({fmt::format("{}/seed_{}", name, seed), order, seed, seed % 4 == 0 ? 300U : 24U,
                        seed <= 4 ? Tier::gate : Tier::nightly});
    }
  }
  return graphs;
}

SyncPoint recordRandomCommand(Recording& recording, std::mt19937_64& engine, const ModelBuffer& from,
                              const ModelBuffer& to, const Placement& at) {
  const size_t size = 1 + engine() % (kRecordedBytes / 2);
  const size_t fromOffset = engine() % (kRecordedBytes - size);
  const size_t toOffset = engine() % (kRecordedBytes - size);
  switch (engine() % 6) {
    case 0:
      return recording.copy(from, {fromOffset, size}, to, toOffset, at);
    case 1:
      return recording.fill(to, {toOffset / 4 * 4, (size / 16 + 1) * 4}, 4, at);
    case 2:
      return recording.copyRect(from, {{fromOffset % 9, 1, 1}, 31, 310}, to, {{toOffset % 9, 2, 0}, 40, 400},
                                {1 + size % 20, 5, 3}, at);
    default:
      return recording.mix(from, {fromOffset, size}, to, toOffset, at);
  }
}

CLGATE_SUITE(ExtensionRecordedGraph, TableCase<RecordedGraph>,
             Matrix("extension/cl_khr_command_buffer/{case}/{row}").rows(recordedGraphs()));

// A command comes after the last one that used either of its buffers, and is otherwise free to run.
TEST_P(ExtensionRecordedGraph, Graph) {
  constexpr size_t kBuffers = 5;
  commandBufferRevision();
  const OrderedBy order = row().order;
  Model model({.seed = row().seed});
  std::vector<ModelBuffer> buffers;
  while (buffers.size() < kBuffers) buffers.push_back(makeBuffer(model, {kRecordedBytes}));
  Recording recording(model, "a graph",
                      order == OrderedBy::queue ? 0 : CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  std::mt19937_64 engine(row().seed);
  std::map<size_t, SyncPoint> lastUse;
  for (size_t command = 0; command < row().commands; ++command) {
    const size_t from = engine() % kBuffers;
    const size_t to = (from + 1 + engine() % (kBuffers - 1)) % kBuffers;
    Placement at;
    for (const size_t used : {from, to}) {
      if (order != OrderedBy::queue && lastUse.contains(used) && !listHas(at.after, lastUse[used]))
        at.after.push_back(lastUse[used]);
    }
    if (order == OrderedBy::barriers && !at.after.empty()) {
      // A barrier without a list waits for all that came before it.
      recording.barrier(engine() % 2 == 0 ? at : Placement{});
      at = {};
    }
    lastUse[from] = lastUse[to] = recordRandomCommand(recording, engine, buffers[from], buffers[to], at);
  }
  recording.replayAround([&] { writeBuffer(buffers[engine() % kBuffers], {0, kRecordedBytes}); });
}

CLGATE_SUITE(ExtensionRecordedFar, Case,
             Matrix("extension/cl_khr_command_buffer/{case}").demands(Demand::muchMemory));

// Only the pages around 2^32 are touched, and the first ones, where a truncated offset lands.
TEST_P(ExtensionRecordedFar, OffsetsPast32Bits) {
  constexpr uint64_t kFar = uint64_t{1} << 32;
  constexpr size_t kWindow = 16384;
  commandBufferRevision();
  requireLimit("address_bits", 64);
  requireLargeMemory(kFar + kWindow, kFar + kWindow);
  Model model;
  const ModelBuffer buffer =
      makeBuffer(model, {.size = kFar + kWindow, .windows = {{0, kWindow}, {kFar, kWindow}}});
  Recording recording(model, "commands past 2^32");
  recording.copy(buffer, {kFar + 3, 700}, buffer, 8192);
  recording.copy(buffer, {1001, 700}, buffer, kFar + 2048);
  recording.fill(buffer, {kFar + 4096, 512}, 8);
  recording.replayAround([&] { writeBuffer(buffer, {kFar, kWindow}); });
}

}  // namespace
}  // namespace clgate::extension_cases
