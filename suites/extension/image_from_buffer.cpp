// cl_khr_image2d_from_buffer: the image and its buffer are one storage, whatever the buffer is made from and
// whichever of them a command uses. The model compares both, with the padding of the rows.
#include <bit>

#include "fixtures/objects/memory/images.hpp"
#include "suites/extension/extension.hpp"

namespace clgate::extension_cases {
namespace {

using memory::Model;
using memory::ModelBuffer;
using memory::ModelImage;
using memory::Pitches;

enum class RowPitch {
  // Given as 0, so the width itself has to be aligned.
  implied,
  // The width, rounded up to the alignment.
  least,
  wide,
};

struct Backing {
  std::string name;
  cl_mem_flags flags;
  bool isSubBuffer;
  RowPitch pitch;
};

const std::vector<Backing> kBackings{
    {"implied_pitch", 0, false, RowPitch::implied},
    {"least_pitch", CL_MEM_COPY_HOST_PTR, false, RowPitch::least},
    {"wide_pitch", 0, false, RowPitch::wide},
    {"use_host_ptr", CL_MEM_USE_HOST_PTR, false, RowPitch::wide},
    {"alloc_host_ptr", CL_MEM_ALLOC_HOST_PTR, false, RowPitch::least},
    {"sub_buffer", 0, true, RowPitch::wide},
    {"sub_buffer_of_host_ptr", CL_MEM_USE_HOST_PTR, true, RowPitch::least},
};

constexpr size_t kAliasHeight = 7;
constexpr size_t kPageBytes = 4096;

size_t alignmentInPixels(cl_device_info which) { return std::max<size_t>(device().info<cl_uint>(which), 1); }

// The image ends with the buffer.
ModelImage imageOver(const ModelBuffer& buffer, const memory::ListedFormat& format, size_t width,
                     size_t givenPitch) {
  const size_t pitch = givenPitch != 0 ? givenPitch : width * format.pixel.bytes;
  const Triple extent{width, buffer.size / pitch, 1};
  ModelImage image{.model = buffer.model,
                   .name = buffer.model->nextName("image"),
                   .type = k2dFromBuffer,
                   .pixel = format.pixel,
                   .extent = extent,
                   .description = k2dFromBuffer.description(extent),
                   .storage = memory::Block(buffer.storage, buffer.expected),
                   .layout = {.rowPitch = pitch, .slicePitch = buffer.size},
                   .buffer = buffer};
  image.description.image_row_pitch = givenPitch;
  image.description.buffer = buffer.handle();
  buffer.model->begin("clCreateImage", fmt::format("{} of {}, width {}, pitch {}", image.name, buffer.name,
                                                   width, givenPitch));
  image.handle = cl::Memory(
      must(clCreateImage(context()(), 0, &format.pixel.format, &image.description, nullptr, nullptr)), false);
  buffer.model->end();
  return image;
}

ModelImage makeAlias(Model& model, const Backing& backing, const memory::ListedFormat& format) {
  const size_t step = alignmentInPixels(CL_DEVICE_IMAGE_PITCH_ALIGNMENT);
  const size_t least = (19 + step - 1) / step * step;
  const size_t pitch = (backing.pitch == RowPitch::wide ? least + 3 * step : least) * format.pixel.bytes;
  const size_t size = pitch * kAliasHeight;
  const size_t origin =
      std::max(memory::subBufferStep(),
               alignmentInPixels(CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT) * format.pixel.bytes);
  // The model's host memory is aligned to a page.
  if (backing.flags == CL_MEM_USE_HOST_PTR && origin > kPageBytes) unsupported("images aligned to one page");
  const cl_mem_flags flags = CL_MEM_READ_WRITE | backing.flags;
  const ModelBuffer buffer =
      backing.isSubBuffer ? makeSubBuffer(makeBuffer(model, {4 * origin + size, flags}), {3 * origin, size})
                          : makeBuffer(model, {size, flags});
  return backing.pitch == RowPitch::implied ? imageOver(buffer, format, least, 0)
                                            : imageOver(buffer, format, 19, pitch);
}

class AliasCase : public TableCase<Backing> {
 protected:
  // Runs `commands` with pixels of 4, 1, 8 and 16 bytes. They also get an ordinary image of the same size.
  static void forEachPixelSize(
      const std::function<void(const ModelImage&, const ModelImage& plain)>& commands) {
    require("cl_khr_image2d_from_buffer");
    const auto listed = memory::listedFormats(k2dFromBuffer);
    for (const cl_image_format& wanted : {memory::kRgbaBytes,
                                          {CL_R, CL_UNSIGNED_INT8},
                                          {CL_RGBA, CL_UNSIGNED_INT16},
                                          {CL_RGBA, CL_UNSIGNED_INT32}}) {
      for (const memory::ListedFormat& format : listed) {
        if (format.access != CL_MEM_READ_WRITE || !hasFormat({&wanted, 1}, format.pixel.format)) continue;
        Model model({.label = formatName(wanted)});
        const ModelImage image = makeAlias(model, row(), format);
        commands(image, makeImage(model, {.type = k2d, .format = format, .extent = image.extent}));
      }
    }
  }
};

CLGATE_SUITE(ExtensionAlias, AliasCase,
             Matrix("extension/cl_khr_image2d_from_buffer/{case}/{row}").rows(kBackings));

// The image is read once before, so that a driver that keeps a copy of it has to renew that.
TEST_P(ExtensionAlias, BufferToImage) {
  forEachPixelSize([](const ModelImage& image, const ModelImage& plain) {
    const ModelBuffer& buffer = *image.buffer;
    movePixels(image, plain);
    writeBuffer(buffer, {3, buffer.size - 8});
    movePixels(image, plain);
    mixBuffers(makeBuffer(*image.model, {buffer.size}), {0, buffer.size}, buffer, 0);
    movePixels(image, plain);
    mapBuffer(buffer, {{0, buffer.size}}, CL_MAP_WRITE);
    movePixels(image, plain);
    fillBuffer(buffer, {16, 32}, 4);
    readImage(image, image.whole(), Pitches::implied);
  });
}

TEST_P(ExtensionAlias, ImageToBuffer) {
  forEachPixelSize([](const ModelImage& image, const ModelImage& plain) {
    const ModelBuffer& buffer = *image.buffer;
    movePixels(plain, image);
    mixBuffers(buffer, {0, buffer.size}, makeBuffer(*image.model, {buffer.size}), 0);
    writeImage(image, image.inner(), Pitches::padded, CL_FALSE);
    writeImage(image, image.lastPixel(), Pitches::implied);
    mapBuffer(buffer, {{0, buffer.size}}, CL_MAP_READ);
  });
}

TEST_P(ExtensionAlias, Copy) {
  forEachPixelSize([](const ModelImage& image, const ModelImage& plain) {
    const ModelBuffer other = makeBuffer(*image.model, {1024});
    copyImage(plain, plain.inner(), image, {6, 1, 0});
    copyImage(image, image.inner(), plain, {1, 3, 0});
    copyImageToBuffer(image, image.inner(), other, 48);
    copyBufferToImage(other, 16, image, image.inner());
  });
}

TEST_P(ExtensionAlias, Fill) {
  forEachPixelSize([](const ModelImage& image, const ModelImage&) {
    fillImage(image, image.inner(), {"a colour", {}, {}, {1, 77, 200, 255}});
    fillImage(image, image.whole(), {"a colour", {}, {}, {9, 8, 7, 6}});
  });
}

TEST_P(ExtensionAlias, Map) {
  forEachPixelSize([](const ModelImage& image, const ModelImage&) {
    mapImage(image, image.inner(), CL_MAP_READ | CL_MAP_WRITE);
    writeBuffer(*image.buffer, {0, image.buffer->size});
    mapImage(image, image.whole(), CL_MAP_READ);
  });
}

TEST_P(ExtensionAlias, Queries) {
  forEachPixelSize([](const ModelImage& image, const ModelImage&) {
    const Info info(clGetImageInfo, image.handle());
    info.expect<size_t>(CLGATE_INFO(CL_IMAGE_WIDTH), image.extent[0]);
    info.expect<size_t>(CLGATE_INFO(CL_IMAGE_HEIGHT), image.extent[1]);
    info.expect<size_t>(CLGATE_INFO(CL_IMAGE_ROW_PITCH), image.layout.rowPitch);
    Info(clGetMemObjectInfo, image.handle())
        .expect<cl_mem>(CLGATE_INFO(CL_MEM_ASSOCIATED_MEMOBJECT), image.buffer->handle());
  });
}

memory::ListedFormat requireAliasFormat(const cl_image_format& format = memory::kRgbaBytes) {
  require("cl_khr_image2d_from_buffer");
  requireFormat(format, CL_MEM_OBJECT_IMAGE2D, CL_MEM_READ_WRITE);
  return memory::listedFormat(k2dFromBuffer, format);
}

CLGATE_SUITE(ExtensionAliasUse, Case, Matrix("extension/cl_khr_image2d_from_buffer/{case}"));

TEST_P(ExtensionAliasUse, Alignments) {
  require("cl_khr_image2d_from_buffer");
  for (const InfoName name :
       {CLGATE_INFO(CL_DEVICE_IMAGE_PITCH_ALIGNMENT), CLGATE_INFO(CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT)}) {
    const auto pixels = deviceInfo().value<cl_uint>(name);
    expectRule(std::has_single_bit(pixels), fmt::format("{} is no power of two", name.text),
               std::to_string(pixels));
  }
}

// Nothing but the queue's order stands between a write through one object and a read through the other.
TEST_P(ExtensionAliasUse, KernelsBackToBack) {
  const auto format = requireAliasFormat();
  Model model({.checking = memory::Checking::onRequest});
  const ModelImage image = makeAlias(model, kBackings[2], format);
  const ModelImage plain = makeImage(model, {.type = k2d, .format = format, .extent = image.extent});
  const ModelBuffer other = makeBuffer(model, {image.buffer->size});
  for (int round = 0; round < 3; ++round) {
    movePixels(plain, image);
    mixBuffers(*image.buffer, {0, other.size}, other, 0);
    mixBuffers(other, {0, other.size}, *image.buffer, 0);
    movePixels(image, plain);
  }
  model.check();
}

TEST_P(ExtensionAliasUse, TwoFormatsOfOneBuffer) {
  const auto narrow = requireAliasFormat();
  const auto wide = requireAliasFormat({CL_RGBA, CL_UNSIGNED_INT32});
  Model model;
  const ModelImage first = makeAlias(model, kBackings[2], wide);
  const ModelImage second = imageOver(*first.buffer, narrow, 50, first.layout.rowPitch);
  const ModelImage widePlain = makeImage(model, {.type = k2d, .format = wide, .extent = first.extent});
  const ModelImage narrowPlain = makeImage(model, {.type = k2d, .format = narrow, .extent = second.extent});
  movePixels(narrowPlain, second);
  movePixels(first, widePlain);
  writeImage(first, first.inner(), Pitches::implied);
  movePixels(second, narrowPlain);
}

TEST_P(ExtensionAliasUse, OutlivesItsBuffer) {
  const auto format = requireAliasFormat();
  cl::Memory kept;
  std::vector<cl_uchar> expected;
  Triple extent;
  {
    Model model;
    const ModelImage image = makeAlias(model, kBackings[0], format);
    kept = image.handle;
    expected.assign(image.storage.get(), image.storage.get() + image.buffer->size);
    extent = image.extent;
  }
  // These would take the place of what was freed.
  auto actual = poisoned<cl_uchar>(expected.size());
  std::vector<cl::Buffer> newer;
  while (newer.size() < 8) newer.emplace_back(context(), CL_MEM_COPY_HOST_PTR, actual.size(), actual.data());
  must(clEnqueueReadImage(queue()(), kept(), CL_TRUE, Triple{}.data(), extent.data(), 0, 0, actual.data(), 0,
                          nullptr, nullptr));
  EXPECT_THAT(actual, HasValues(expected, "an image whose buffer was released"));
}

// A sampler stops at the image's edge, and not at the end of the row's padding.
TEST_P(ExtensionAliasUse, SamplerAtEdges) {
  const auto format = requireAliasFormat();
  Model model;
  const ModelImage image = makeAlias(model, kBackings[2], format);
  const Source source{R"(
kernel void sample_around(global uint* out, read_only image2d_t image, sampler_t sampler) {
  const int2 at = (int2)(get_global_id(0), get_global_id(1));
  out[at.y * get_global_size(0) + at.x] = read_imageui(image, sampler, at - 2).y;
})"};
  const size_t width = image.extent[0] + 4;
  for (const cl_addressing_mode mode : {CL_ADDRESS_CLAMP_TO_EDGE, CL_ADDRESS_CLAMP}) {
    auto out = poisoned<cl_uint>(width * (kAliasHeight + 4));
    kernel(program(source, {{"sample_around", 3}}))
        .global(width, kAliasHeight + 4)
        .run(out, image.handle, Sampler{mode});
    EXPECT_THAT(out, HasValues([&](size_t i) {
                  const size_t x = std::clamp<size_t>(i % width, 2, image.extent[0] + 1);
                  const size_t y = std::clamp<size_t>(i / width, 2, kAliasHeight + 1);
                  if (mode == CL_ADDRESS_CLAMP && y * width + x != i) return uint8_t{0};
                  return image.storage.get()[(y - 2) * image.layout.rowPitch + (x - 2) * 4 + 1];
                }));
  }
}

TEST_P(ExtensionAliasUse, InheritsFlags) {
  const auto format = requireAliasFormat();
  constexpr cl_mem_flags kFlags = CL_MEM_READ_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_COPY_HOST_PTR;
  const size_t width = alignmentInPixels(CL_DEVICE_IMAGE_PITCH_ALIGNMENT);
  Model model;
  const ModelImage image =
      imageOver(makeBuffer(model, {width * format.pixel.bytes * kAliasHeight, kFlags}), format, width, 0);
  Info(clGetMemObjectInfo, image.handle()).expectUnsigned<cl_mem_flags>(CLGATE_INFO(CL_MEM_FLAGS), kFlags);
  readImage(image, image.whole(), Pitches::implied);
}

}  // namespace
}  // namespace clgate::extension_cases
