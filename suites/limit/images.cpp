// Images of each type at the largest size of one axis, and of two.
#include "fixtures/objects/memory/images.hpp"
#include "fixtures/objects/info.hpp"
#include "suites/limit/attempt.hpp"
#include "suites/suite.hpp"

namespace clgate::limit_cases {
namespace {

// Of the axes that are not at their limit.
constexpr size_t kShortAxis = 2;

struct ImageDialect {
  ImageType type;
  std::vector<const char*> axisNames;
  // The lanes of an int4 that make its coordinates.
  const char* lanes;
  // An int4 of its sizes.
  const char* sizes;
};

const std::vector<ImageDialect> kImageDialects{
    {k1d, {"width"}, "x", "get_image_width(image), 1, 1"},
    {k1dBuffer, {"width"}, "x", "get_image_width(image), 1, 1"},
    {k1dArray, {"width", "layers"}, "xy", "get_image_width(image), (int)get_image_array_size(image), 1"},
    {k2d, {"width", "height"}, "xy", "get_image_width(image), get_image_height(image), 1"},
    {k2dArray,
     {"width", "height", "layers"},
     "xyzw",
     "get_image_dim(image), (int)get_image_array_size(image)"},
    {k3d, {"width", "height", "depth"}, "xyzw", "get_image_dim(image).xyz"},
};

constexpr const char* kReadingKernels = R"(
kernel void load(global uint* out, read_only image{0}_t image, global const int4* places) {{
  out[get_global_id(0)] = read_imageui(image, places[get_global_id(0)].{1}).x;
}}
kernel void measure(global int4* out, read_only image{0}_t image) {{ *out = (int4)({2}, 0); }}
)";
constexpr const char* kWritingKernel = R"(
kernel void store(write_only image{0}_t image, global const int4* places) {{
  write_imageui(image, places[get_global_id(0)].{1}, (uint4)(255 - (uint)get_global_id(0)));
}}
)";

struct LargestImage {
  std::string name;
  ImageDialect dialect;
  std::set<size_t> fullAxes;
  // It takes much memory, of which a case touches little.
  bool exclusive;
};

std::vector<LargestImage> largestImages(bool smallOnly = false) {
  std::vector<LargestImage> images;
  for (const ImageDialect& dialect : kImageDialects) {
    for (size_t first = 0; first < dialect.type.axes; ++first) {
      for (size_t second = first; second < dialect.type.axes; ++second) {
        const bool isLarge = first != second || dialect.type.fromBuffer;
        std::string name = fmt::format("{}/{}", dialect.type.name, dialect.axisNames[first]);
        if (second != first) name += fmt::format("_and_{}", dialect.axisNames[second]);
        if (!isLarge || !smallOnly) images.push_back({name, dialect, {first, second}, isLarge});
      }
    }
  }
  return images;
}

Triple extentOf(const LargestImage& image) {
  const ImageType& type = image.dialect.type;
  requireVersion(120);
  requireImageType(type);
  Triple extent = type.region({kShortAxis, kShortAxis, kShortAxis});
  for (const size_t axis : image.fullAxes)
    extent[axis] = advertised(type.fromBuffer ? "image_buffer_pixels" : type.limits[axis]);
  return extent;
}

// An image whose pixels are used one by one, at the ends and in the middle of each axis.
struct SparseImage {
  SparseImage(const LargestImage& row, const Attempt& attempt) : dialect(row.dialect), extent(extentOf(row)) {
    const ImageType& type = dialect.type;
    chooseFormat(row.exclusive);
    // The last axis gives way where the image would not fit, and at each refusal.
    size_t& last = extent[*row.fullAxes.rbegin()];
    const size_t bytesPerStep = extent[0] * extent[1] * extent[2] / last * pixelBytes;
    // A kernel's coordinates are ints.
    last = attempt.of(std::min<size_t>(withinMemoryBudget(last * bytesPerStep) / bytesPerStep, INT32_MAX));
    requireLargeMemory(last * bytesPerStep, last * bytesPerStep);

    cl_image_desc description = type.description(extent);
    if (type.fromBuffer) {
      storage =
          cl::Buffer(clCreateBuffer(context()(), CL_MEM_READ_WRITE, last * pixelBytes, nullptr, nullptr));
      must(lastCall().code);
      description.buffer = storage();
    }
    cl_mem made = clCreateImage(context()(), CL_MEM_READ_WRITE, &format, &description, nullptr, nullptr);
    must(lastCall().code);
    handle = cl::Memory(made, false);
    const auto spread = [](size_t size) { return std::set<size_t>{0, (size - 1) / 2, size / 2, size - 1}; };
    for (const size_t z : spread(extent[2])) {
      for (const size_t y : spread(extent[1])) {
        for (const size_t x : spread(extent[0])) places.push_back({x, y, z});
      }
    }
  }

  // The widest pixels make the longest rows. A large image has the narrowest that the device lists.
  void chooseFormat(bool isLarge) {
    if (!isLarge) return;
    const cl_image_format oneByte{CL_R, CL_UNSIGNED_INT8};
    const bool isListed = hasFormat(supportedFormats(dialect.type.code, CL_MEM_READ_WRITE), oneByte);
    format = isListed ? oneByte : memory::kRgbaBytes;
    pixelBytes = isListed ? 1 : 4;
  }

  // The first channel of each place holds its number, from 1.
  void writePlaces() const {
    for (size_t i = 0; i < places.size(); ++i) {
      const std::array<cl_uint, 4> pixel{static_cast<cl_uint>(i + 1)};
      must(clEnqueueWriteImage(queue()(), handle(), CL_TRUE, places[i].data(), kOnePixel.data(), 0, 0,
                               pixel.data(), 0, nullptr, nullptr));
    }
  }

  std::vector<cl_uint> readPlaces() const {
    std::vector<cl_uint> values;
    for (const Triple& place : places) {
      std::array<cl_uchar, sizeof(cl_uint4)> pixel{};
      must(clEnqueueReadImage(queue()(), handle(), CL_TRUE, place.data(), kOnePixel.data(), 0, 0,
                              pixel.data(), 0, nullptr, nullptr));
      values.push_back(pixel[0]);
    }
    return values;
  }

  std::vector<cl_int> coordinates() const {
    std::vector<cl_int> all;
    for (const Triple& place : places) {
      all.insert(all.end(), place.begin(), place.end());
      all.push_back(0);
    }
    return all;
  }

  bool kernelsCanWrite() const {
    return dialect.type.code != CL_MEM_OBJECT_IMAGE3D || device().has("cl_khr_3d_image_writes");
  }

  Launch launch(const std::string& name) const {
    std::string text = fmt::format(kReadingKernels, dialect.type.name, dialect.lanes, dialect.sizes);
    KernelSignatures kernels{{"load", 3}, {"measure", 2}};
    if (kernelsCanWrite()) {
      if (dialect.type.code == CL_MEM_OBJECT_IMAGE3D) text += pragmasFor({"cl_khr_3d_image_writes"});
      text += fmt::format(kWritingKernel, dialect.type.name, dialect.lanes);
      kernels["store"] = 2;
    }
    return kernel(program(Source{text}, kernels), name);
  }

  static constexpr Triple kOnePixel{1, 1, 1};
  ImageDialect dialect;
  Triple extent;
  cl_image_format format{CL_RGBA, CL_UNSIGNED_INT32};
  size_t pixelBytes = sizeof(cl_uint4);
  cl::Buffer storage;
  cl::Memory handle;
  std::vector<Triple> places;
};

CLGATE_SUITE(LargestImages, TableCase<LargestImage>,
             Matrix("limit/image/{row}/{case}").rows(largestImages()));

TEST_P(LargestImages, Pixels) {
  useMostThatRuns("the size of an image", [](const Attempt& attempt) {
    const SparseImage image(row(), attempt);
    const size_t count = image.places.size();
    const auto coordinates = image.coordinates();
    image.writePlaces();
    auto seen = poisoned<cl_uint>(count);
    image.launch("load").global(count).run(seen, image.handle, coordinates);
    EXPECT_THAT(seen, HasValues(iota<cl_uint>(count, 1), "the pixels that a kernel reads"));
    EXPECT_THAT(image.readPlaces(), HasValues(iota<cl_uint>(count, 1), "the pixels that the host reads"));
    if (!image.kernelsCanWrite()) return;
    image.launch("store").global(count).run(image.handle, coordinates);
    EXPECT_THAT(image.readPlaces(),
                HasValues([](size_t i) { return 255 - i; }, "the pixels that a kernel wrote"));
  });
}

TEST_P(LargestImages, Sizes) {
  useMostThatRuns("the size of an image", [](const Attempt& attempt) {
    const SparseImage image(row(), attempt);
    image.writePlaces();
    const cl_image_desc made = image.dialect.type.description(image.extent);
    const Info info(clGetImageInfo, image.handle());
    info.expect<size_t>(CLGATE_INFO(CL_IMAGE_WIDTH), made.image_width);
    if (made.image_height != 0) info.expect<size_t>(CLGATE_INFO(CL_IMAGE_HEIGHT), made.image_height);
    if (made.image_depth != 0) info.expect<size_t>(CLGATE_INFO(CL_IMAGE_DEPTH), made.image_depth);
    if (made.image_array_size != 0)
      info.expect<size_t>(CLGATE_INFO(CL_IMAGE_ARRAY_SIZE), made.image_array_size);
    auto sizes = poisoned<cl_int>(4);
    image.launch("measure").run(sizes, image.handle);
    EXPECT_THAT(sizes, HasValues([&](size_t i) { return i < 3 ? image.extent[i] : 0; },
                                 "the sizes that a kernel is told"));
  });
}

// Two images of which every byte is checked after each command.
struct ModelledImages {
  explicit ModelledImages(const LargestImage& row)
      : spec{.type = row.dialect.type,
             .format = memory::listedFormat(row.dialect.type, memory::kRgbaBytes),
             .extent = extentOf(row)} {}

  memory::ImageSpec spec;
  memory::Model model{memory::optionsFor(spec.format.pixel)};
  memory::ModelImage image = makeImage(model, spec);
  memory::ModelImage other = makeImage(model, spec);
};

CLGATE_SUITE(LongImages, TableCase<LargestImage>,
             Matrix("limit/image/{row}/{case}").rows(largestImages(true)));

TEST_P(LongImages, Commands) {
  ModelledImages two(row());
  const memory::ModelImage& image = two.image;
  const memory::ModelImage& other = two.other;
  two.model.attempt([&] { writeImage(image, image.whole(), memory::Pitches::implied); });
  two.model.attempt([&] { copyImage(other, other.whole(), image, {}); });
  two.model.attempt([&] { copyImage(other, other.lastPixel(), image, {}); });
  two.model.attempt([&] { mapImage(image, image.lastPixel(), CL_MAP_READ | CL_MAP_WRITE); });
  two.model.attempt([&] { fillImage(other, other.whole(), {"low", {}, {}, {1, 2, 3, 4}}); });
  two.model.attempt([&] { fillImage(image, image.lastPixel(), {"high", {}, {}, {5, 6, 7, 8}}); });
}

TEST_P(LongImages, BufferCopy) {
  ModelledImages two(row());
  const auto [width, height, depth] = two.image.extent;
  const auto buffer = memory::makeBuffer(two.model, {width * height * depth * sizeof(cl_uchar4)});
  two.model.attempt([&] {
    copyBufferToImage(buffer, 0, two.image, two.image.whole());
    copyImageToBuffer(two.other, two.other.whole(), buffer, 0);
  });
}

}  // namespace
}  // namespace clgate::limit_cases
