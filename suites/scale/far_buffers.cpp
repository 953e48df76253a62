// Small commands at offsets that do not fit 31 or 32 bits, on each kind of linear memory.
// memory/large/past_32_bits has those on a plain buffer.
#include "fixtures/objects/info.hpp"
#include "suites/scale/far_memory.hpp"
#include "suites/suite.hpp"

namespace clgate::scale_cases {
namespace {

using namespace memory;

void runEachCommandAt(const ModelBuffer& far, Range place) {
  Model& model = *far.model;
  const ModelBuffer small = makeBuffer(model, {place.size});
  model.attempt([&] { writeBuffer(far, place, CL_FALSE); });
  model.attempt([&] { readBuffer(far, place, CL_FALSE); });
  model.attempt([&] { copyBuffer(small, {0, place.size}, far, place.offset); });
  if (runtimeVersion() >= 120) model.attempt([&] { fillBuffer(far, place, 4); });
  model.attempt([&] { mapBuffer(far, {place}, CL_MAP_READ | CL_MAP_WRITE); });
  model.attempt([&] { copyBuffer(far, place, small, 0); });
  model.attempt([&] { mixBuffers(small, {0, place.size}, far, place.offset); });
}

struct FarHostMode {
  const char* name;
  cl_mem_flags flags;
};

constexpr std::array kFarHostModes{FarHostMode{"use_host_ptr", CL_MEM_USE_HOST_PTR},
                                   FarHostMode{"alloc_host_ptr", CL_MEM_ALLOC_HOST_PTR}};

CLGATE_SUITE(FarHostBuffer, TableCase<FarHostMode>,
             Matrix("scale/offset/buffer/{row}").rows(kFarHostModes).demands(Demand::muchMemory));

// One place is enough, as a driver may move the whole buffer for each command.
TEST_P(FarHostBuffer, EachCommand) {
  Model model;
  const auto place = std::span(kFarPlaces).last(1);
  runEachCommandAt(farBuffer(model, place, kFarObjectBytes, CL_MEM_READ_WRITE | row().flags), place[0]);
}

CLGATE_SUITE(FarBuffer, Case, Matrix("scale/offset/buffer/{case}").demands(Demand::muchMemory));

TEST_P(FarBuffer, SizeQuery) {
  Model model;
  const ModelBuffer buffer = farBuffer(model);
  Info(clGetMemObjectInfo, buffer.handle()).expectUnsigned<size_t>(CLGATE_INFO(CL_MEM_SIZE), buffer.size);
}

// Their offsets are the same in the low 32 bits, and yet the ranges do not overlap.
TEST_P(FarBuffer, RangesThatAre4GibApart) {
  const Range far = kFarPlaces.back();
  const Range near{far.offset - k4GiB, far.size};
  Model model;
  const ModelBuffer buffer = farBuffer(model);
  model.attempt([&] { mapBuffer(buffer, {near, far}, CL_MAP_WRITE); });
  model.attempt([&] { copyBuffer(buffer, far, buffer, near.offset); });
  writeBuffer(buffer, near);
  model.attempt([&] { copyBuffer(buffer, near, buffer, far.offset); });
}

struct FarOrigin {
  const char* name;
  size_t origin;
};

// From 2^31, neither the origin nor an offset in the sub-buffer needs more than 32 bits, but their sum does.
constexpr std::array kFarOrigins{FarOrigin{"longer_than_4_gib", 16384},
                                 FarOrigin{"from_2_gib", k2GiB + 16384},
                                 FarOrigin{"from_4_gib", k4GiB + 16384}};

CLGATE_SUITE(FarSubBuffer, TableCase<FarOrigin>,
             Matrix("scale/offset/sub_buffer/{row}").rows(kFarOrigins).demands(Demand::muchMemory));

TEST_P(FarSubBuffer, EachCommand) {
  const std::array place{Range{k4GiB + 20480, 1024}};
  Model model;
  const ModelBuffer part =
      farSubBuffer(farBuffer(model, place), {row().origin, kFarObjectBytes - row().origin});
  const Info info(clGetMemObjectInfo, part.handle());
  info.expectUnsigned<size_t>(CLGATE_INFO(CL_MEM_OFFSET), row().origin);
  info.expectUnsigned<size_t>(CLGATE_INFO(CL_MEM_SIZE), part.size);
  runEachCommandAt(part, {place[0].offset - row().origin, place[0].size});
}

constexpr std::array kFarGrains{kCoarse, kFine};

CLGATE_SUITE(FarSvm, TableCase<Grain>,
             Matrix("scale/offset/svm/{row}").rows(kFarGrains).demands(Demand::muchMemory));

// One case has them all, as such an allocation can take seconds.
TEST_P(FarSvm, EachCommand) {
  Model model;
  const ModelSvm far = farSvm(model, row());
  const ModelSvm small = makeSvm(model, row(), 2048);
  for (const Range& place : kFarPlaces) {
    model.attempt([&] { copySvm(far, place, small, 0); });
    model.attempt([&] { writeSvm(far, place, CL_FALSE); });
    model.attempt([&] { readSvm(far, place, CL_FALSE); });
    model.attempt([&] { fillSvm(far, place, 16); });
    model.attempt([&] { copySvm(small, {0, place.size}, far, place.offset); });
    model.attempt([&] { mapSvm(far, place, CL_MAP_READ | CL_MAP_WRITE); });
    model.attempt([&] { mixSvm(small, {0, place.size}, far, place.offset); });
    model.attempt([&] { mixSvm(far, place, small, 0); });
  }
  // The two offsets are the same in the low 32 bits.
  model.attempt([&] { copySvm(far, kFarPlaces.back(), far, kFarPlaces.back().offset - k4GiB); });
  if (runtimeVersion() < 210) return;
  migrateSvm(far, {kFarPlaces.begin(), kFarPlaces.end()}, CL_MIGRATE_MEM_OBJECT_HOST);
  migrateSvm(far, {kFarPlaces.begin(), kFarPlaces.end()}, 0);
}

}  // namespace
}  // namespace clgate::scale_cases
