// Transfers that a driver splits into pieces, and offsets that do not fit 32 bits.
#include "fixtures/journal/named_checks.hpp"
#include "fixtures/objects/memory/images.hpp"
#include "fixtures/objects/memory/svm.hpp"
#include "suites/suite.hpp"

namespace clgate::memory {
namespace {

// Above 2^24 bytes, and no multiple of a staging buffer's size.
constexpr size_t kLargeBytes = (size_t{20} << 20) + 4099;
constexpr Range kMostOfLarge{1027, kLargeBytes - 2050};

void runLarge(void (*commands)(Model&)) {
  // The model and the host's side of each transfer count too.
  requireLargeMemory(2 * kLargeBytes, 14 * kLargeBytes);
  Model model({.checking = Checking::onRequest});
  commands(model);
  model.check();
}

CLGATE_SUITE(MemoryLarge, Case, Matrix("memory/large/{case}").demands(Demand::muchMemory));

TEST_P(MemoryLarge, ReadWrite) {
  runLarge([](Model& model) {
    const ModelBuffer buffer = makeBuffer(model, {2 * kLargeBytes});
    writeBuffer(buffer, kMostOfLarge, CL_FALSE, 1);
    readBuffer(buffer, {kLargeBytes / 2, kLargeBytes}, CL_FALSE, 3);
  });
}

TEST_P(MemoryLarge, Copy) {
  runLarge([](Model& model) {
    const ModelBuffer from = makeBuffer(model, {kLargeBytes, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR});
    copyBuffer(from, kMostOfLarge, makeBuffer(model, {kLargeBytes}), 6);
  });
}

TEST_P(MemoryLarge, Fill) {
  runLarge([](Model& model) {
    const ModelBuffer buffer = makeBuffer(model, {kLargeBytes});
    fillBuffer(buffer, {128, (kLargeBytes / 128 - 2) * 128}, 128);
    fillBuffer(buffer, {4098, (size_t{17} << 20) + 2}, 2);
  });
}

TEST_P(MemoryLarge, Map) {
  runLarge([](Model& model) {
    mapBuffer(makeBuffer(model, {kLargeBytes}), {kMostOfLarge}, CL_MAP_READ | CL_MAP_WRITE);
  });
}

// More rows than 16 bits count.
TEST_P(MemoryLarge, Rect) {
  runLarge([](Model& model) {
    const ModelBuffer buffer = makeBuffer(model, {kLargeBytes});
    writeRect(buffer, {{7, 3, 0}, 290}, {{1, 0, 0}, 270}, {259, 70001, 1});
    readRect(buffer, {{1, 1, 0}, 291}, {}, {280, 70001, 1});
  });
}

TEST_P(MemoryLarge, Image) {
  runLarge([](Model& model) {
    const ListedFormat format = listedFormat(k2d, {CL_RGBA, CL_UNSIGNED_INT32});
    const ModelImage image = makeImage(model, {.type = k2d, .format = format, .extent = {1283, 1021, 1}});
    writeImage(image, {{1, 2, 0}, {1280, 1017, 1}}, Pitches::padded);
  });
}

TEST_P(MemoryLarge, Svm) {
  runLarge([](Model& model) {
    const ModelSvm from = makeSvm(model, kCoarse, kLargeBytes);
    copySvm(from, kMostOfLarge, makeSvm(model, kCoarse, kLargeBytes), 6);
  });
}

constexpr uint64_t k4GiB = uint64_t{1} << 32;
constexpr size_t kFarWindow = 32768;
// Across 2^31, across 2^32, and past it.
constexpr auto kFarRanges =
    std::to_array<Range>({{k4GiB / 2 - 256, 1024}, {k4GiB - 384, 1024}, {k4GiB + 4096, 2048}});

// Only the pages around those ranges are touched, and the first ones, where a truncated offset lands.
ModelBuffer farBuffer(Model& model) {
  requireLimit("address_bits", 64);
  requireLargeMemory(k4GiB + kFarWindow, k4GiB + kFarWindow);
  return makeBuffer(model, {.size = k4GiB + kFarWindow,
                            .windows = {{0, kFarWindow},
                                        {k4GiB / 2 - kFarWindow, 2 * kFarWindow},
                                        {k4GiB - kFarWindow, 2 * kFarWindow}}});
}

CLGATE_SUITE(MemoryFar, Case, Matrix("memory/large/past_32_bits/{case}").demands(Demand::muchMemory));

TEST_P(MemoryFar, ReadWrite) {
  Model model;
  const ModelBuffer buffer = farBuffer(model);
  for (const Range& range : kFarRanges) {
    writeBuffer(buffer, range);
    readBuffer(buffer, range);
  }
}

TEST_P(MemoryFar, Copy) {
  Model model;
  const ModelBuffer buffer = farBuffer(model);
  for (const Range& range : kFarRanges) {
    copyBuffer(buffer, range, buffer, 8192);
    copyBuffer(buffer, {16385, range.size}, buffer, range.offset);
  }
}

TEST_P(MemoryFar, Fill) {
  requireVersion(120);
  Model model;
  const ModelBuffer buffer = farBuffer(model);
  for (const Range& range : kFarRanges) fillBuffer(buffer, range, 16);
}

TEST_P(MemoryFar, Map) {
  Model model;
  const ModelBuffer buffer = farBuffer(model);
  for (const Range& range : kFarRanges) mapBuffer(buffer, {range}, CL_MAP_READ | CL_MAP_WRITE);
}

// No argument needs more than 32 bits, but the offset that they give does.
TEST_P(MemoryFar, Rect) {
  const Layout far{{40, 3, size_t{1} << 19}, 1024, 8192};
  const Triple region{100, 5, 1};
  Model model;
  const ModelBuffer buffer = farBuffer(model);
  writeRect(buffer, far, {}, region);
  readRect(buffer, far, {}, region);
  copyRect(makeBuffer(model, {1024}), {}, buffer, far, region);
}

TEST_P(MemoryFar, SubBuffer) {
  Model model;
  const ModelBuffer part = makeSubBuffer(farBuffer(model), {k4GiB + kFarWindow / 2, 4096});
  const size_t offset = part.handle.getInfo<CL_MEM_OFFSET>();
  kFarSubBufferKeepsOffset.expect(offset == k4GiB + kFarWindow / 2, fmt::format("{:#x}", offset));
  writeBuffer(part, {3, 1000});
  mixBuffers(makeBuffer(model, {1024}), {0, 1024}, part, 2000);
}

TEST_P(MemoryFar, Kernel) {
  Model model;
  const ModelBuffer buffer = farBuffer(model);
  const ModelBuffer small = makeBuffer(model, {2048});
  for (const Range& range : kFarRanges) {
    mixBuffers(small, {0, range.size}, buffer, range.offset);
    mixBuffers(buffer, range, small, 0);
  }
}

}  // namespace
}  // namespace clgate::memory
