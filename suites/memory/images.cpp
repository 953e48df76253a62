// Each image command, on each type of image in each format that the device lists.
#include "fixtures/objects/memory/images.hpp"

#include "fixtures/journal/named_checks.hpp"
#include "suites/suite.hpp"

namespace clgate::memory {
namespace {

// No two channels of a colour are alike. The first lies between the values of every format, and far enough
// from a tie that truncation shows.
constexpr auto kFillColours = std::to_array<image::Colour>({
    {"a colour in range", {0.1235F, 0.4031F, 0.7798F, 0.9211F}, {5, -77, 100, -128}, {1, 77, 200, 255}},
    {"the ends of the range", {1, 0, -1, 0.5F}, {127, 0, -1, 1}, {255, 0, 128, 127}},
    {"a colour out of range",
     {-2.7F, 1.6F, -0.3F, 1000.3F},
     {40000, -40000, 300, INT32_MIN},
     {70000, 300, UINT32_MAX, 256}},
});

struct FormatGroup {
  std::string name;
  ImageType type;
  Family family;
};

std::vector<FormatGroup> formatGroups() {
  std::vector<FormatGroup> groups;
  for (const ImageType& type : kImageTypes) {
    const std::string start = std::string(type.name) + "/";
    groups.push_back({start + "normalized", type, Family::normalized});
    groups.push_back({start + "packed", type, Family::packed});
    groups.push_back({start + "integer", type, Family::integer});
    groups.push_back({start + "float", type, Family::floating});
  }
  return groups;
}

// Runs `commands` on a new image of each format.
void forEachFormat(const FormatGroup& group, void (*commands)(const ModelImage&, const ImageSpec&)) {
  bool anyListed = false;
  for (const ListedFormat& format : listedFormats(group.type)) {
    if (format.pixel.family != group.family) continue;
    anyListed = true;
    const ImageSpec spec{group.type, format};
    Model model(optionsFor(format.pixel));
    model.attempt([&] { commands(makeImage(model, spec), spec); });
  }
  if (!anyListed) unsupported("an image format of the kind " + group.name);
}

CLGATE_SUITE(MemoryImage, TableCase<FormatGroup>, Matrix("memory/image/{row}/{case}").rows(formatGroups()));

TEST_P(MemoryImage, ReadWrite) {
  forEachFormat(row(), [](const ModelImage& image, const ImageSpec&) {
    readImage(image, image.inner(), Pitches::padded, CL_FALSE);
    readImage(image, image.lastPixel(), Pitches::implied);
    writeImage(image, image.whole(), Pitches::padded);
    writeImage(image, image.inner(), Pitches::implied, CL_FALSE);
  });
}

TEST_P(MemoryImage, Copy) {
  forEachFormat(row(), [](const ModelImage& image, const ImageSpec& spec) {
    ImageSpec larger = spec;
    larger.extent = {23, 9, 6};
    const ModelImage other = makeImage(*image.model, larger);
    copyImage(other, other.inner(), image, image.type.origin({8, 1, 2}));
    copyImage(image, image.whole(), other, image.type.origin({4, 2, 1}));
  });
}

TEST_P(MemoryImage, BufferCopy) {
  forEachFormat(row(), [](const ModelImage& image, const ImageSpec&) {
    const size_t pixel = image.pixel.bytes;
    const size_t pixels = image.extent[0] * image.extent[1] * image.extent[2];
    const ModelBuffer buffer = makeBuffer(*image.model, {(pixels + 3) * pixel});
    copyBufferToImage(buffer, 5 * pixel, image, image.inner());
    copyImageToBuffer(image, image.whole(), buffer, 3 * pixel);
    copyImageToBuffer(image, image.inner(), buffer, 0);
  });
}

TEST_P(MemoryImage, Fill) {
  requireVersion(120);
  forEachFormat(row(), [](const ModelImage& image, const ImageSpec&) {
    fillImage(image, image.inner(), kFillColours[0]);
    fillImage(image, image.lastPixel(), kFillColours[1]);
    fillImage(image, image.whole(), kFillColours[2]);
  });
}

TEST_P(MemoryImage, Map) {
  forEachFormat(row(), [](const ModelImage& image, const ImageSpec&) {
    mapImage(image, image.whole(), CL_MAP_READ, CL_FALSE);
    mapImage(image, image.inner(), CL_MAP_WRITE);
    if (device().version >= 120) mapImage(image, image.inner(), CL_MAP_WRITE_INVALIDATE_REGION);
  });
}

// Makes an image as `spec` says, in a narrow and a wide format, and uses it.
void expectUsable(ImageSpec spec) {
  for (const cl_image_format& format : {kRgbaBytes, cl_image_format{CL_RGBA, CL_FLOAT}}) {
    spec.format = listedFormat(spec.type, format);
    for (const Pitches pitches : {Pitches::implied, Pitches::padded}) {
      spec.pitches = pitches;
      ModelOptions options = optionsFor(spec.format.pixel);
      if (pitches == Pitches::padded) options.label += " with pitches";
      Model model(options);
      model.attempt([&] {
        const ModelImage image = makeImage(model, spec);
        writeImage(image, image.inner(), Pitches::padded);
        mapImage(image, image.inner(), CL_MAP_READ | CL_MAP_WRITE);
        mapImage(image, image.whole(), CL_MAP_READ);
        if (image.buffer) writeBuffer(*image.buffer, {0, image.buffer->size});
      });
    }
  }
}

CLGATE_SUITE(MemoryImageType, TableCase<ImageType>, Matrix("memory/image/{row}/{case}").rows(kImageTypes));

TEST_P(MemoryImageType, NoHostPtr) { expectUsable({.type = row(), .hostFlags = 0}); }
TEST_P(MemoryImageType, CopyHostPtr) { expectUsable({.type = row(), .hostFlags = CL_MEM_COPY_HOST_PTR}); }
TEST_P(MemoryImageType, UseHostPtr) { expectUsable({.type = row(), .hostFlags = CL_MEM_USE_HOST_PTR}); }
TEST_P(MemoryImageType, AllocHostPtr) { expectUsable({.type = row(), .hostFlags = CL_MEM_ALLOC_HOST_PTR}); }
TEST_P(MemoryImageType, WithProperties) { expectUsable({.type = row(), .creator = Creator::withProperties}); }

TEST_P(MemoryImageType, CopyWithin) {
  const ListedFormat format = listedFormat(row(), kRgbaBytes);
  Model model;
  const ModelImage image = makeImage(model, {row(), format});
  // Regions that lie apart on any one axis do not overlap.
  const Box box{{}, row().region({6, 3, 2})};
  for (size_t axis = 0; axis < row().axes; ++axis) {
    Triple target{};
    target.at(axis) = box.region.at(axis);
    copyImage(image, box, image, target);
  }
}

// Also those that no access to the mapping needs.
TEST_P(MemoryImageType, MapPitches) {
  const ListedFormat format = listedFormat(row(), kRgbaBytes);
  Model model;
  const ModelImage image = makeImage(model, {row(), format});
  const size_t rowBytes = image.extent[0] * image.pixel.bytes;
  size_t rowPitch = 1;
  size_t slicePitch = 1;
  void* mapped =
      must(clEnqueueMapImage(queue()(), image.handle(), CL_TRUE, CL_MAP_READ, Triple{}.data(),
                             image.extent.data(), &rowPitch, &slicePitch, 0, nullptr, nullptr, nullptr));
  queue().enqueueUnmapMemObject(image.handle, mapped);
  const auto seen =
      fmt::format("the pitches are {} and {}, and a row has {} bytes", rowPitch, slicePitch, rowBytes);
  kMappedRowPitchHoldsRow.expect(rowPitch >= rowBytes, seen);
  if (row().hasSlices()) {
    kMappedSlicePitchHoldsSlice.expect(
        slicePitch >= rowPitch * std::max<size_t>(image.description.image_height, 1), seen);
  } else if (row().code != CL_MEM_OBJECT_IMAGE1D_BUFFER) {  // for which the text gives no value
    kMappedSlicePitchIsZero.expect(slicePitch == 0, seen);
  }
}

TEST_P(MemoryImageType, CopyToOtherTypes) {
  const ListedFormat format = listedFormat(row(), kRgbaBytes);
  for (const ImageType& type : kImageTypes) {
    if (!isOffered(type)) continue;
    const Triple region{9, row().hasRows() && type.hasRows() ? size_t{3} : 1, 1};
    Model model;
    model.attempt([&] {
      const ModelImage from = makeImage(model, {row(), format});
      const ModelImage to = makeImage(model, {type, listedFormat(type, kRgbaBytes)});
      copyImage(from, {row().origin({2, 3, 4}), region}, to, type.origin({7, 1, 2}));
    });
  }
}

TEST_P(MemoryImageType, Migrate) {
  requireVersion(120);
  const ListedFormat format = listedFormat(row(), kRgbaBytes);
  Model model;
  const ModelImage image = makeImage(model, {row(), format});
  for (const cl_mem_migration_flags flags : {CL_MIGRATE_MEM_OBJECT_HOST, 0}) {
    writeImage(image, image.inner(), Pitches::implied);
    model.begin(fmt::format("clEnqueueMigrateMemObjects with flags {}", flags), image.name);
    queue().enqueueMigrateMemObjects({image.handle}, flags);
    model.end();
  }
}

CLGATE_SUITE(MemoryImageLegacy, TableCase<ImageType>,
             Matrix("memory/image/{row}/legacy_create").rows(std::array{k2d, k3d}));

TEST_P(MemoryImageLegacy, IsUsable) {
  expectUsable({.type = row(), .creator = Creator::legacy});
  expectUsable({.type = row(), .hostFlags = CL_MEM_USE_HOST_PTR, .creator = Creator::legacy});
}

// The slice pitch, and not the row pitch, is the size of each image of a 1D array.
CLGATE_SUITE(MemoryImageLayers, Case, Matrix("memory/image/1d_array/slice_pitch/{case}"));

TEST_P(MemoryImageLayers, Create) {
  const ListedFormat format = listedFormat(k1dArray, kRgbaBytes);
  Model model;
  makeImage(model, {k1dArray, format, CL_MEM_COPY_HOST_PTR, Pitches::paddedLayers});
}

TEST_P(MemoryImageLayers, ReadWrite) {
  const ListedFormat format = listedFormat(k1dArray, kRgbaBytes);
  Model model;
  const ModelImage image = makeImage(model, {k1dArray, format});
  readImage(image, image.inner(), Pitches::paddedLayers);
  writeImage(image, image.inner(), Pitches::paddedLayers);
}

// A driver that refuses the other layers is still held to this one.
CLGATE_SUITE(MemoryImageFirstLayer, Case, Matrix("memory/image/1d_array/first_layer_buffer_copy"));

TEST_P(MemoryImageFirstLayer, CopiesBothWays) {
  const ListedFormat format = listedFormat(k1dArray, kRgbaBytes);
  Model model;
  const ModelImage image = makeImage(model, {k1dArray, format});
  const ModelBuffer buffer = makeBuffer(model, {(image.extent[0] + 5) * image.pixel.bytes});
  copyBufferToImage(buffer, 5 * image.pixel.bytes, image, {{1, 0, 0}, {image.extent[0] - 2, 1, 1}});
  copyImageToBuffer(image, {{0, 0, 0}, {image.extent[0], 1, 1}}, buffer, 3 * image.pixel.bytes);
}

CLGATE_SUITE(MemoryImageSubBuffer, Case, Matrix("memory/image/2d/sub_buffer_copy"));

TEST_P(MemoryImageSubBuffer, HonoursTheOrigin) {
  const ListedFormat format = listedFormat(k2d, kRgbaBytes);
  Model model;
  const ModelImage image = makeImage(model, {k2d, format});
  const ModelBuffer part =
      makeSubBuffer(makeBuffer(model, {subBufferStep() + 2048}), {subBufferStep(), 1024});
  copyBufferToImage(part, 20, image, image.inner());
  copyImageToBuffer(image, image.whole(), part, 12);
}

CLGATE_SUITE(MemoryImageKernel, TableCase<ImageType>,
             Matrix("memory/image/{row}/kernel").rows(std::array{k2d, k2dFromBuffer}));

// Commands that only meet each other could agree on a copy that kernels never see.
TEST_P(MemoryImageKernel, SeesWhatCommandsWrote) {
  requireImageType(row());
  requireFormat(kRgbaBytes, row().code, CL_MEM_READ_WRITE);
  const ListedFormat format = listedFormat(row(), kRgbaBytes);
  Model model;
  const ModelImage from = makeImage(model, {row(), format, CL_MEM_USE_HOST_PTR, Pitches::padded});
  const ModelImage to = makeImage(model, {row(), format});
  movePixels(from, to);
  writeImage(from, from.inner(), Pitches::padded);
  movePixels(from, to);
  mapImage(to, to.inner(), CL_MAP_READ | CL_MAP_WRITE);
  if (device().version >= 120) fillImage(to, to.lastPixel(), kFillColours[0]);
  movePixels(to, from);
  mapImage(from, from.whole(), CL_MAP_READ);
}

}  // namespace
}  // namespace clgate::memory
