// Pixels that lie more than 2^31 or 2^32 bytes into an image, or into the buffer that they are copied with.
#include "fixtures/objects/memory/images.hpp"
#include "fixtures/trace/trace.hpp"
#include "suites/scale/far_memory.hpp"
#include "suites/scale/linear_memory.hpp"
#include "suites/suite.hpp"

namespace clgate::scale_cases {
namespace {

using namespace memory;

// The widest pixel that every device with images has.
constexpr cl_image_format kWidePixel{CL_RGBA, CL_UNSIGNED_INT32};
constexpr size_t kWidePixelBytes = sizeof(cl_uint4);

constexpr const char* kFarPixelSource = R"(
kernel void read_2d(global uint4* out, read_only image2d_t in, int4 at) { *out = read_imageui(in, at.xy); }
kernel void read_2d_array(global uint4* out, read_only image2d_array_t in, int4 at) { *out = read_imageui(in, at); }
kernel void read_3d(global uint4* out, read_only image3d_t in, int4 at) { *out = read_imageui(in, at); }
kernel void write_2d(global uint4* in, write_only image2d_t out, int4 at) { write_imageui(out, at.xy, *in); }
kernel void write_2d_array(global uint4* in, write_only image2d_array_t out, int4 at) { write_imageui(out, at, *in); }
)";

struct HugeImage {
  std::string_view name;
  ImageType type;
  Triple extent;

  // The first pixels, those 2 GiB before the last, and the last. An offset that loses its high bits takes the
  // last to one of the others.
  std::vector<Box> boxes() const {
    const size_t axis = type.axes - 1;
    const size_t stepsIn2GiB = k2GiB / (kWidePixelBytes * extent[0] * (axis == 2 ? extent[1] : 1));
    const Triple region = type.region({9, 2, 2});
    std::vector<Box> all;
    for (size_t step = 0; step < extent[axis]; step += stepsIn2GiB) {
      Triple origin = type.origin({extent[0] - region[0], extent[1] - region[1], 0});
      origin[axis] = step;
      all.push_back({origin, region});
    }
    return all;
  }
};

// Few devices have 2D images of more than 16,384 by 16,384 pixels, which are just 4 GiB.
constexpr auto kHugeImages = std::to_array<HugeImage>(
    {{"2d", k2d, {16384, 8194, 1}}, {"2d_array", k2dArray, {2048, 512, 258}}, {"3d", k3d, {2048, 512, 258}}});

Layout layoutOf(const ModelImage& image, Triple origin) {
  origin[0] *= kWidePixelBytes;
  return {origin, image.layout.rowPitch, image.layout.slicePitch};
}

// Only its boxes are written, and watched.
ModelImage makeHugeImage(Model& model, const HugeImage& huge) {
  requireVersion(120);
  const ListedFormat format = listedFormat(huge.type, kWidePixel);
  for (size_t axis = 0; axis < huge.type.axes; ++axis)
    requireLimit(huge.type.limits[axis], huge.extent[axis]);
  const size_t rowBytes = huge.extent[0] * kWidePixelBytes;
  const Layout layout{.rowPitch = rowBytes, .slicePitch = rowBytes * huge.extent[1]};
  const size_t bytes = layout.slicePitch * huge.extent[2];
  requireRoomFor(bytes);
  ModelImage image{&model,
                   model.nextName("image"),
                   {},
                   huge.type,
                   format.pixel,
                   huge.extent,
                   huge.type.description(huge.extent),
                   allocate(bytes),
                   layout};
  image.handle = cl::Memory(
      must(clCreateImage(context()(), format.access, &kWidePixel, &image.description, nullptr, nullptr)),
      false);
  for (const Box& box : huge.boxes()) {
    writeImage(image, box, Pitches::implied);
    model.watch([image, box] {
      const Triple region{box.region[0] * kWidePixelBytes, box.region[1], box.region[2]};
      const ReadTarget host = image.model->readTarget(Layout{}.end(region));
      copyRegion(host.expected, {}, image.storage.get(), layoutOf(image, box.origin), region);
      must(clEnqueueReadImage(queue()(), image.handle(), CL_TRUE, box.origin.data(), box.region.data(), 0, 0,
                              host.actual, 0, nullptr, nullptr));
      image.model->expectBytes(image.name, host.actual, host.expected, host.size);
      copyRegion(image.storage.get(), layoutOf(image, box.origin), host.expected, {}, region);
    });
  }
  return image;
}

// `verb` is "read" or "write".
void movePixel(const std::string& verb, const ModelImage& image, const Triple& at, const ModelBuffer& pixel) {
  const Program& kernels =
      program(Source{kFarPixelSource},
              {{"read_2d", 3}, {"read_2d_array", 3}, {"read_3d", 3}, {"write_2d", 3}, {"write_2d_array", 3}});
  image.model->begin(fmt::format("a kernel's {}_imageui", verb), text(at));
  const cl_int4 coordinate{
      {static_cast<cl_int>(at[0]), static_cast<cl_int>(at[1]), static_cast<cl_int>(at[2])}};
  kernel(kernels, fmt::format("{}_{}", verb, image.type.name))
      .with(pixel.handle, image.handle, coordinate)
      .enqueue({queue()()});
  uint8_t* inImage = image.storage.get() + layoutOf(image, at).rowStart({});
  std::memcpy(verb == "read" ? pixel.expected : inImage, verb == "read" ? inImage : pixel.expected,
              pixel.size);
  image.model->end();
}

CLGATE_SUITE(FarPixels, TableCase<HugeImage>,
             Matrix("scale/offset/image/{row}").rows(kHugeImages).demands(Demand::muchMemory));

// One case has them all, as a driver may clear a new image.
TEST_P(FarPixels, EachCommand) {
  Model model;
  const ModelImage image = makeHugeImage(model, row());
  const ModelImage small = makeImage(model, {row().type, listedFormat(row().type, kWidePixel)});
  const ModelBuffer buffer = makeBuffer(model, {4096});
  const ModelBuffer pixel = makeBuffer(model, {kWidePixelBytes});
  const Box last = row().boxes().back();
  model.attempt([&] { copyImage(image, last, small, {}); });
  model.attempt([&] { copyBufferToImage(buffer, 1024, image, last); });
  model.attempt([&] { copyImageToBuffer(image, last, buffer, 0); });
  model.attempt([&] { fillImage(image, last, {.name = "a colour", .unsignedInteger = {1, 2, 3, 4}}); });
  model.attempt([&] { copyImage(small, {{}, last.region}, image, last.origin); });
  model.attempt([&] { mapImage(image, last, CL_MAP_READ | CL_MAP_WRITE); });
  model.attempt([&] { movePixel("read", image, last.origin, pixel); });
  // Kernels write 3D images only with an extension.
  if (row().type.code == CL_MEM_OBJECT_IMAGE3D) return;
  writeBuffer(pixel, {0, pixel.size});
  model.attempt([&] { movePixel("write", image, last.origin, pixel); });
}

CLGATE_SUITE(
    WholeImages, TableCase<HugeImage>,
    Matrix("scale/size/huge_image/{row}").rows(kHugeImages).tier(Tier::nightly).demands(Demand::muchMemory));

// Each command covers the whole image, and the boxes are checked.
TEST_P(WholeImages, EachCommand) {
  trace::cannotReplay("moves more data than a reproducer can hold");
  Model model;
  const ModelImage image = makeHugeImage(model, row());
  std::vector<Range> rows;
  for (const auto& [origin, region] : row().boxes()) {
    for (size_t i = 0; i < region[1] * region[2]; ++i)
      rows.push_back({layoutOf(image, origin).rowStart(region, i % region[1], i / region[1]),
                      region[0] * kWidePixelBytes});
  }
  const Block host = mostlySharedPages(image.layout.slicePitch * image.extent[2], rows);
  uint8_t* expected = image.storage.get();
  const Triple corner{};
  model.attempt([&] {
    model.begin("clEnqueueFillImage", "the whole image");
    const cl_uint4 colour{{1, 2, 3, 4}};
    must(clEnqueueFillImage(queue()(), image.handle(), &colour, corner.data(), image.extent.data(), 0,
                            nullptr, nullptr));
    for (const auto& [at, size] : rows)
      repeat(expected + at, size, reinterpret_cast<const uint8_t*>(&colour), sizeof colour);
  });
  model.attempt([&] {
    model.begin("clEnqueueReadImage", "the whole image");
    must(clEnqueueReadImage(queue()(), image.handle(), CL_TRUE, corner.data(), image.extent.data(), 0, 0,
                            host.get(), 0, nullptr, nullptr));
    for (const auto& [at, size] : rows)
      model.expectBytes("the host's memory", host.get() + at, expected + at, size, at);
  });
  model.attempt([&] {
    model.begin("clEnqueueWriteImage", "the whole image");
    for (const auto& [at, size] : rows) {
      model.scramble(expected + at, size);
      std::memcpy(host.get() + at, expected + at, size);
    }
    must(clEnqueueWriteImage(queue()(), image.handle(), CL_TRUE, corner.data(), image.extent.data(), 0, 0,
                             host.get(), 0, nullptr, nullptr));
  });
}

constexpr std::array kCopiedImageTypes{k2d, k3d};

CLGATE_SUITE(
    FarImageCopy, TableCase<ImageType>,
    Matrix("scale/offset/buffer_image_copy/{row}").rows(kCopiedImageTypes).demands(Demand::muchMemory));

TEST_P(FarImageCopy, BothWays) {
  Model model;
  const ModelImage image = makeImage(model, {row(), listedFormat(row(), kRgbaBytes)});
  const ModelBuffer far = farBuffer(model);
  const Box box{row().origin({1, 0, 1}), row().region({17, 7, 2})};
  for (const Range& place : kFarPlaces) {
    model.attempt([&] { copyBufferToImage(far, place.offset, image, box); });
    writeImage(image, box, Pitches::implied);
    model.attempt([&] { copyImageToBuffer(image, box, far, place.offset); });
  }
}

}  // namespace
}  // namespace clgate::scale_cases
