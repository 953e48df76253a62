// Seeded random commands against the host model. A seed gives the same commands on every device that offers
// them all.
#include "fixtures/objects/memory/images.hpp"
#include "fixtures/objects/memory/svm.hpp"
#include "suites/suite.hpp"

namespace clgate::memory {
namespace {

// Plain images are not arrays, and lie in the device's memory.
enum class Objects { buffers, subBuffers, images, plainImages, svm };

// Few enough to read in a message, and enough to meet each other in the queue.
constexpr size_t kCommandsPerCheck = 20;
constexpr size_t kSequenceBytes = 12288;

// Every draw is a statement or a braced list of its own: compilers evaluate arguments in different orders.
class Dice {
 public:
  explicit Dice(uint64_t seed) : engine_(seed) {}

  size_t below(size_t limit) { return engine_() % limit; }
  cl_bool blocking() { return below(4) == 0 ? CL_TRUE : CL_FALSE; }
  size_t patternSize() { return size_t{1} << below(8); }
  Pitches pitches() { return below(2) == 0 ? Pitches::implied : Pitches::padded; }

  cl_map_flags mapFlags() {
    constexpr std::array<cl_map_flags, 4> kFlags{CL_MAP_READ, CL_MAP_WRITE, CL_MAP_READ | CL_MAP_WRITE,
                                                 CL_MAP_WRITE_INVALIDATE_REGION};
    return kFlags.at(below(device().version >= 120 ? 4 : 3));
  }

  // Short as often as long, and in whole units.
  Range range(size_t limit, size_t unit = 1) {
    const size_t units = limit / unit;
    const size_t count = 1 + below(below(2) == 0 ? units : std::min<size_t>(units, 40));
    return {below(units - count + 1) * unit, count * unit};
  }

  // The largest region and layout together stay below 2048 bytes.
  Triple region() { return {1 + below(24), 1 + below(5), 1 + below(3)}; }

  Layout layout(const Triple& region) {
    if (below(4) == 0) return {.origin = {below(100), 0, 0}};
    const Triple origin{below(8), below(3), below(2)};
    const size_t row = origin[0] + region[0] + below(8);
    return {origin, row, row * (origin[1] + region[1] + below(3))};
  }

  Triple origin(const Triple& extent, const Triple& region) {
    return {below(extent[0] - region[0] + 1), below(extent[1] - region[1] + 1),
            below(extent[2] - region[2] + 1)};
  }

  Box box(const Triple& extent) {
    const Triple size{1 + below(extent[0]), 1 + below(extent[1]), 1 + below(extent[2])};
    return {origin(extent, size), size};
  }

 private:
  std::mt19937_64 engine_;
};

void bufferStep(Dice& dice, const std::vector<ModelBuffer>& buffers) {
  const ModelBuffer& one = buffers[dice.below(buffers.size())];
  const ModelBuffer* other = &one;
  while (other->storage == one.storage) other = &buffers[dice.below(buffers.size())];
  const Range range = dice.range(one.size);
  const Range shared{range.offset, std::min(range.size, other->size)};
  const size_t otherOffset = dice.below(other->size - shared.size + 1);
  const cl_bool blocking = dice.blocking();
  const Triple region = dice.region();
  const Layout first = dice.layout(region);
  const Layout second = dice.layout(region);
  const size_t pattern = dice.patternSize();
  switch (dice.below(device().version >= 120 ? 10 : 8)) {
    case 0:
      return readBuffer(one, range, blocking, dice.below(8));
    case 1:
      return writeBuffer(one, range, blocking, dice.below(8));
    case 2:
      return copyBuffer(one, shared, *other, otherOffset);
    case 3:
      return readRect(one, first, second, region, blocking);
    case 4:
      return writeRect(one, first, second, region, blocking);
    case 5:
      return copyRect(one, first, *other, second, region);
    case 6:
      return mapBuffer(one, {range}, dice.mapFlags(), blocking);
    case 7:
      return mixBuffers(one, shared, *other, otherOffset);
    case 8:
      return fillBuffer(one, dice.range(one.size, pattern), pattern);
    default:
      return migrateBuffers({one}, dice.below(2) == 0 ? 0 : CL_MIGRATE_MEM_OBJECT_HOST);
  }
}

std::vector<ModelBuffer> sequenceBuffers(Model& model, bool withSubBuffers) {
  requireVersion(110);
  const size_t alignment = subBufferStep();
  std::vector<ModelBuffer> buffers;
  for (const cl_mem_flags host : {CL_MEM_COPY_HOST_PTR, CL_MEM_USE_HOST_PTR, CL_MEM_ALLOC_HOST_PTR}) {
    const ModelBuffer parent = makeBuffer(model, {kSequenceBytes + 2 * alignment, CL_MEM_READ_WRITE | host});
    buffers.push_back(parent);
    if (!withSubBuffers) continue;
    // They overlap, which is defined as long as no two commands run at once.
    buffers.push_back(makeSubBuffer(parent, {alignment, kSequenceBytes / 2 + 1}));
    buffers.push_back(makeSubBuffer(parent, {2 * alignment, kSequenceBytes}));
  }
  return buffers;
}

// Images come in pairs of one type.
void imageStep(Dice& dice, const std::vector<ModelImage>& images, const std::vector<ModelBuffer>& buffers) {
  const size_t index = dice.below(images.size());
  const ModelImage& one = images[index];
  const ModelImage& twin = images[index ^ 1];
  const ModelBuffer& buffer = buffers[dice.below(buffers.size())];
  const Box box = dice.box(one.extent);
  const size_t offset = dice.below(256) * one.pixel.bytes;
  const cl_bool blocking = dice.blocking();
  const auto level = static_cast<cl_uint>(dice.below(200));
  switch (dice.below(device().version >= 120 ? 8 : 7)) {
    case 0:
      return readImage(one, box, dice.pitches(), blocking);
    case 1:
      return writeImage(one, box, dice.pitches(), blocking);
    case 2:
      return copyImage(one, box, twin, dice.origin(twin.extent, box.region));
    case 3:
      return copyImageToBuffer(one, box, buffer, offset);
    case 4:
      return copyBufferToImage(buffer, offset, one, box);
    case 5:
      return mapImage(one, box, dice.mapFlags(), blocking);
    case 6:
      return bufferStep(dice, buffers);
    default:
      return fillImage(one, box,
                       {.name = "a random colour", .unsignedInteger = {level, level + 7, level + 50, 3}});
  }
}

std::vector<ModelImage> sequenceImages(Model& model, bool plain) {
  requireImageType(k2d);
  std::vector<ModelImage> images;
  for (const ImageType& type : kImageTypes) {
    if (type.fromBuffer || !isOffered(type) || (plain && type.isArray())) continue;
    const ListedFormat format = listedFormat(type, kRgbaBytes);
    images.push_back(makeImage(model, {type, format}));
    images.push_back(plain ? makeImage(model, {type, format})
                           : makeImage(model, {type, format, CL_MEM_USE_HOST_PTR, Pitches::padded}));
  }
  return images;
}

void svmStep(Dice& dice, const std::vector<ModelSvm>& allocations) {
  const size_t index = dice.below(allocations.size());
  const ModelSvm& one = allocations[index];
  const ModelSvm& other = allocations[(index + 1 + dice.below(allocations.size() - 1)) % allocations.size()];
  const Range range = dice.range(one.size);
  const size_t otherOffset = dice.below(other.size - range.size + 1);
  const cl_bool blocking = dice.blocking();
  const size_t pattern = dice.patternSize();
  switch (dice.below(6)) {
    case 0:
      return readSvm(one, range, blocking);
    case 1:
      return writeSvm(one, range, blocking);
    case 2:
      return copySvm(one, range, other, otherOffset);
    case 3:
      return fillSvm(one, dice.range(one.size, pattern), pattern);
    case 4:
      return mapSvm(one, range, dice.mapFlags(), blocking);
    default:
      return mixSvm(one, range, other, otherOffset);
  }
}

// Gives the function that draws and runs one command on them.
std::function<void()> makeObjects(Objects objects, Model& model, Dice& dice) {
  if (objects == Objects::svm) {
    const Grain& finest = device().has(kFine.capability) ? kFine : kCoarse;
    const std::vector allocations{makeSvm(model, kCoarse, kSequenceBytes),
                                  makeSvm(model, kCoarse, kSequenceBytes),
                                  makeSvm(model, finest, kSequenceBytes)};
    return [&dice, allocations] { svmStep(dice, allocations); };
  }
  const auto buffers = sequenceBuffers(model, objects == Objects::subBuffers);
  if (objects == Objects::buffers || objects == Objects::subBuffers)
    return [&dice, buffers] { bufferStep(dice, buffers); };
  return [&dice, buffers, images = sequenceImages(model, objects == Objects::plainImages)] {
    imageStep(dice, images, buffers);
  };
}

// Stops at the first check that fails.
void runSequence(Objects objects, uint64_t seed, size_t commands) {
  Model model({.checking = Checking::onRequest, .seed = seed});
  Dice dice(seed);
  model.attempt([&] {
    const auto step = makeObjects(objects, model, dice);
    for (size_t done = 1; done <= commands && !model.hasFailed(); ++done) {
      step();
      if (done % kCommandsPerCheck == 0) model.check();
    }
  });
}

struct SequenceSeed {
  std::string name;
  Objects objects;
  uint64_t seed;
};

std::vector<SequenceSeed> sequenceSeeds(uint64_t first, uint64_t last) {
  std::vector<SequenceSeed> rows;
  for (uint64_t seed = first; seed <= last; ++seed) {
    const std::string end = "/seed_" + std::to_string(seed);
    rows.push_back({"buffers" + end, Objects::buffers, seed});
    rows.push_back({"sub_buffers" + end, Objects::subBuffers, seed});
    rows.push_back({"images" + end, Objects::images, seed});
    rows.push_back({"plain_images" + end, Objects::plainImages, seed});
    rows.push_back({"svm" + end, Objects::svm, seed});
  }
  return rows;
}

CLGATE_SUITE(MemorySequence, TableCase<SequenceSeed>,
             Matrix("memory/sequence/{row}").rows(sequenceSeeds(1, 3)));

TEST_P(MemorySequence, MatchesTheModel) { runSequence(row().objects, row().seed, 300); }

CLGATE_SUITE(MemoryLongSequence, TableCase<SequenceSeed>,
             Matrix("memory/sequence/{row}").rows(sequenceSeeds(4, 20)).tier(Tier::nightly));

TEST_P(MemoryLongSequence, MatchesTheModel) { runSequence(row().objects, row().seed, 3000); }

}  // namespace
}  // namespace clgate::memory
