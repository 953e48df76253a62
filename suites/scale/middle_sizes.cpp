// Drivers change their path at powers of two: data goes inside the command, through a staging buffer, or by a
// kernel or a copy engine with its own limits. So each command runs just below, at and just above each one.
#include "fixtures/objects/memory/images.hpp"
#include "fixtures/objects/memory/svm.hpp"
#include "suites/suite.hpp"

namespace clgate::scale_cases {
namespace {

using namespace memory;

constexpr size_t kMiddleMargin = 256;

struct SizedCommand {
  const char* name;
  // The object has kMiddleMargin bytes on each side of the range.
  void (*run)(Model&, size_t objectBytes, Range);
  // The size is a multiple of it.
  size_t unit = 1;
};

cl_bool blockingIfOdd(Range range) { return range.size % 2 == 1 ? CL_TRUE : CL_FALSE; }

constexpr auto kSizedCommands = std::to_array<SizedCommand>({
    {"read",
     [](Model& m, size_t bytes, Range r) { readBuffer(makeBuffer(m, {bytes}), r, blockingIfOdd(r)); }},
    {"write",
     [](Model& m, size_t bytes, Range r) { writeBuffer(makeBuffer(m, {bytes}), r, blockingIfOdd(r)); }},
    {"create",
     [](Model& m, size_t, Range r) {
       makeBuffer(m, {r.size, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR});
       makeBuffer(m, {r.size, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR});
     }},
    {"copy",
     [](Model& m, size_t bytes, Range r) {
       const ModelBuffer from = makeBuffer(m, {bytes});
       copyBuffer(from, r, makeBuffer(m, {bytes}), r.size % 2 == 1 ? 3 : 0);
     }},
    {"fill_bytes", [](Model& m, size_t bytes, Range r) { fillBuffer(makeBuffer(m, {bytes}), r, 1); }},
    {"fill_vectors", [](Model& m, size_t bytes, Range r) { fillBuffer(makeBuffer(m, {bytes}), r, 16); }, 16},
    {"map",
     [](Model& m, size_t bytes, Range r) {
       mapBuffer(makeBuffer(m, {bytes}), {r}, CL_MAP_READ | CL_MAP_WRITE, blockingIfOdd(r));
     }},
    {"svm_memcpy", [](Model& m, size_t bytes, Range r) { writeSvm(makeSvm(m, kCoarse, bytes), r); }},
    {"svm_fill", [](Model& m, size_t bytes, Range r) { fillSvm(makeSvm(m, kCoarse, bytes), r, 4); }, 4},
});

void sweepSizes(const SizedCommand& command, int firstPower, int lastPower) {
  requireLargeMemory(size_t{2} << lastPower, size_t{8} << lastPower);
  for (int power = firstPower; power <= lastPower; ++power) {
    const size_t middle = size_t{1} << power;
    for (const size_t size : {middle - command.unit, middle, middle + command.unit}) {
      Model model({.seed = size});
      command.run(model, size + 2 * kMiddleMargin, {kMiddleMargin, size});
      if (model.hasFailed()) return;
    }
  }
}

CLGATE_SUITE(MiddleSizes, TableCase<SizedCommand>, Matrix("scale/size/to_2_mib/{row}").rows(kSizedCommands));

TEST_P(MiddleSizes, Sweep) { sweepSizes(row(), 8, 21); }

CLGATE_SUITE(UpperMiddleSizes, TableCase<SizedCommand>,
             Matrix("scale/size/to_32_mib/{row}")
                 .rows(kSizedCommands)
                 .tier(Tier::nightly)
                 .demands(Demand::muchMemory));

TEST_P(UpperMiddleSizes, Sweep) { sweepSizes(row(), 22, 25); }

struct LongAxis {
  const char* name;
  Triple region;
};

// Copy engines count each axis in 14 to 20 bits.
constexpr auto kLongAxes = std::to_array<LongAxis>({{"wide_rows", {(1 << 18) + 3, 3, 2}},
                                                    {"65536_rows", {5, 65536, 1}},
                                                    {"many_rows", {3, 66001, 2}},
                                                    {"many_slices", {3, 2, 66001}}});

CLGATE_SUITE(LongRect, TableCase<LongAxis>, Matrix("scale/size/rect/{row}").rows(kLongAxes));

TEST_P(LongRect, EachCommand) {
  const Triple& region = row().region;
  const auto padded = [&](size_t padding) {
    const size_t rowPitch = region[0] + padding;
    return Layout{{1, 0, 0}, rowPitch, rowPitch * (region[1] + 1)};
  };
  const size_t bytes = padded(3).rowStart(region, 0, region[2]);
  Model model;
  const ModelBuffer first = makeBuffer(model, {bytes});
  const ModelBuffer second = makeBuffer(model, {bytes});
  model.attempt([&] { writeRect(first, padded(3), padded(1), region); });
  model.attempt([&] { copyRect(first, padded(2), second, padded(3), region); });
  model.attempt([&] { readRect(second, padded(1), padded(2), region); });
}

struct MiddleImage {
  std::string_view name;
  ImageType type;
  Triple extent;
};

// Each has a little over 4 MiB, and so many of a driver's tiles.
constexpr auto kMiddleImages = std::to_array<MiddleImage>(
    {{"2d", k2d, {1031, 1027, 1}}, {"2d_array", k2dArray, {67, 61, 261}}, {"3d", k3d, {131, 67, 129}}});

CLGATE_SUITE(MiddleImages, TableCase<MiddleImage>, Matrix("scale/size/image/{row}").rows(kMiddleImages));

TEST_P(MiddleImages, EachCommand) {
  const auto& [name, type, extent] = row();
  const ImageSpec spec{.type = type, .format = listedFormat(type, kRgbaBytes), .extent = extent};
  for (size_t axis = 0; axis < type.axes; ++axis) requireLimit(type.limits[axis], extent[axis]);
  const Box most{type.origin({1, 1, 1}), type.region({extent[0] - 2, extent[1] - 2, extent[2] - 2})};
  Model model;
  const ModelImage image = makeImage(model, spec);
  model.attempt([&] { readImage(image, most, Pitches::padded); });
  if (runtimeVersion() >= 120)
    model.attempt([&] { fillImage(image, most, {.name = "a colour", .unsignedInteger = {1, 2, 3, 4}}); });
  model.attempt([&] { writeImage(image, most, Pitches::padded); });
  model.attempt([&] { mapImage(image, most, CL_MAP_READ | CL_MAP_WRITE); });
  const ModelBuffer buffer = makeBuffer(model, {extent[0] * extent[1] * extent[2] * sizeof(cl_uchar4)});
  model.attempt([&] { copyImageToBuffer(image, most, buffer, 0); });
  model.attempt([&] { copyBufferToImage(buffer, 64, image, most); });
  model.attempt([&] { copyImage(image, most, makeImage(model, spec), {}); });
}

}  // namespace
}  // namespace clgate::scale_cases
