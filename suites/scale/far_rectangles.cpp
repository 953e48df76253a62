// Small rectangles whose origins or pitches take them past 2^31 or 2^32, in a buffer or in the host's memory.
#include "fixtures/trace/trace.hpp"
#include "suites/scale/far_memory.hpp"
#include "suites/suite.hpp"

namespace clgate::scale_cases {
namespace {

using namespace memory;

struct FarRectangle {
  const char* name;
  Layout layout;
  Triple region;

  std::vector<Range> rows() const {
    std::vector<Range> all;
    for (size_t index = 0; index < region[1] * region[2]; ++index)
      all.push_back({layout.rowStart(region, index % region[1], index / region[1]), region[0]});
    return all;
  }
  // With the padding after the last row and slice, unless that would take gigabytes.
  size_t objectBytes() const {
    const size_t padded = layout.rowStart(region, 0, region[2]);
    return (padded < k4GiB + k4GiB / 8 ? padded : layout.end(region)) + 4096;
  }
};

constexpr size_t kSixteenth = k4GiB / 16;

constexpr auto kFarRectangles = std::to_array<FarRectangle>({
    {"origin_x", {{k4GiB + 40, 0, 0}, 256, 1024}, {100, 3, 2}},
    {"origin_y", {{40, k4GiB / 256 + 3, 0}, 256, 1024}, {100, 3, 2}},
    {"origin_z_past_31_bits", {{40, 1, k2GiB / 1024 + 3}, 256, 1024}, {100, 3, 2}},
    {"rows_add_up", {{40, 0, 0}, kSixteenth + 64}, {100, 17, 1}},
    {"slices_add_up", {{40, 1, 0}, 256, kSixteenth + 1024}, {100, 2, 17}},
    {"row_pitch_past_31_bits", {{40, 0, 0}, k2GiB + 4096}, {100, 2, 1}},
    {"row_pitch_past_32_bits", {{40, 0, 0}, k4GiB + 4096}, {100, 2, 1}},
    {"slice_pitch_past_31_bits", {{40, 1, 0}, 256, k2GiB + 4096}, {100, 3, 2}},
    {"slice_pitch_past_32_bits", {{40, 1, 0}, 256, k4GiB + 4096}, {100, 3, 2}},
});

constexpr size_t kTightBytes = 8192;

CLGATE_SUITE(FarRect, TableCase<FarRectangle>,
             Matrix("scale/offset/rect/{row}/{case}").rows(kFarRectangles).demands(Demand::muchMemory));

TEST_P(FarRect, ReadWrite) {
  Model model;
  const ModelBuffer far = farBuffer(model, row().rows(), row().objectBytes());
  model.attempt([&] { readRect(far, row().layout, {}, row().region); });
  model.attempt([&] { writeRect(far, row().layout, {}, row().region); });
}

TEST_P(FarRect, Copy) {
  Model model;
  const ModelBuffer far = farBuffer(model, row().rows(), row().objectBytes());
  const ModelBuffer tight = makeBuffer(model, {kTightBytes});
  model.attempt([&] { copyRect(far, row().layout, tight, {}, row().region); });
  writeBuffer(tight, {0, tight.size});
  model.attempt([&] { copyRect(tight, {}, far, row().layout, row().region); });
}

TEST_P(FarRect, InHostMemory) {
  requireVersion(110);
  requireRoomFor(row().objectBytes());
  trace::cannotReplay("spreads its data over gigabytes of the host's memory");
  const Layout& layout = row().layout;
  const Triple& region = row().region;
  const auto windows = windowsAround(row().rows(), row().objectBytes());
  const Block host = allocate(row().objectBytes());
  const Block expected = allocate(row().objectBytes());
  Model model;
  const ModelBuffer tight = makeBuffer(model, {kTightBytes});
  for (const Range& window : windows) {
    model.scramble(host.get() + window.offset, window.size);
    std::memcpy(expected.get() + window.offset, host.get() + window.offset, window.size);
    model.watch([&, window] {
      model.expectBytes("the host's memory", host.get() + window.offset, expected.get() + window.offset,
                        window.size, window.offset);
    });
  }
  model.attempt([&] {
    model.begin("clEnqueueWriteBufferRect", row().name);
    queue().enqueueWriteBufferRect(tight.handle, CL_TRUE, Triple{}, layout.origin, region, 0, 0,
                                   layout.rowPitch, layout.slicePitch, host.get());
    copyRegion(tight.expected, {}, expected.get(), layout, region);
  });
  writeBuffer(tight, {0, tight.size});
  model.attempt([&] {
    model.begin("clEnqueueReadBufferRect", row().name);
    queue().enqueueReadBufferRect(tight.handle, CL_TRUE, Triple{}, layout.origin, region, 0, 0,
                                  layout.rowPitch, layout.slicePitch, host.get());
    copyRegion(expected.get(), layout, tight.expected, {}, region);
  });
}

}  // namespace
}  // namespace clgate::scale_cases
