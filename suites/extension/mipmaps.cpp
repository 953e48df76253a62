// cl_khr_mipmap_image and cl_khr_mipmap_image_writes: each command and function reaches the level that it
// names, and no other.
#include "fixtures/objects/memory/images.hpp"
#include "suites/extension/extension.hpp"

namespace clgate::extension_cases {
namespace {

// No size is a power of two, and the depth is down to 1 before the last level.
constexpr Triple kBaseExtent{27, 13, 5};
constexpr cl_uint kLevels = 4;
constexpr cl_image_format kMipFormat{CL_RGBA, CL_UNORM_INT8};
constexpr size_t kMipPixel = 4;
constexpr std::array kMipTypes{k1d, k1dArray, k2d, k2dArray, k3d};

// A part of one level.
struct MipBox {
  // The level follows the last coordinate that the image's type uses.
  std::array<size_t, 4> origin;
  Triple region;
  // In the host's copy of the level.
  uint8_t* bytes;
  Layout layout;

  Triple regionBytes() const { return {region[0] * kMipPixel, region[1], region[2]}; }
  std::vector<cl_uchar> get() const {
    std::vector<cl_uchar> tight(Layout{}.end(regionBytes()));
    copyRegion(tight.data(), {}, bytes, layout, regionBytes());
    return tight;
  }
  void set(const std::vector<cl_uchar>& tight) const {
    copyRegion(bytes, layout, tight.data(), {}, regionBytes());
  }
};

// An image with other random pixels on each level, and the host's copy of them.
class MipChain {
 public:
  explicit MipChain(const ImageType& type, uint64_t seed = 1) : type_(type) {
    require("cl_khr_mipmap_image");
    requireImageType(type);
    requireFormat(kMipFormat, type.code, CL_MEM_READ_WRITE);
    cl_image_desc description = type.description(type.region(kBaseExtent));
    description.num_mip_levels = kLevels;
    image = cl::Memory(
        must(clCreateImage(context()(), CL_MEM_READ_WRITE, &kMipFormat, &description, nullptr, nullptr)),
        false);
    for (cl_uint level = 0; level < kLevels; ++level) {
      const Triple size = extent(level);
      levels_[level] =
          seeded<cl_uchar>(size[0] * size[1] * size[2] * kMipPixel, 0, 255, seed * kLevels + level);
      write(whole(level), levels_[level]);
    }
  }

  // The layers of an array are not halved.
  Triple extent(cl_uint level) const {
    Triple size = type_.region(kBaseExtent);
    for (size_t axis = 0; axis < type_.axes - (type_.isArray() ? 1 : 0); ++axis)
      size[axis] = std::max<size_t>(size[axis] >> level, 1);
    return size;
  }
  MipBox box(cl_uint level, const Triple& at, const Triple& region) {
    const Triple size = extent(level);
    std::array<size_t, 4> origin{at[0], at[1], at[2], 0};
    origin[type_.axes] = level;
    return {origin,
            region,
            levels_[level].data(),
            {{at[0] * kMipPixel, at[1], at[2]}, size[0] * kMipPixel, size[0] * size[1] * kMipPixel}};
  }
  MipBox whole(cl_uint level) { return box(level, {}, extent(level)); }
  // The far corner of a level, as large as the whole of the level `sizeOf`.
  MipBox corner(cl_uint level, cl_uint sizeOf) {
    Triple region = extent(sizeOf);
    if (type_.isArray()) region[type_.axes - 1] = 2;
    const Triple size = extent(level);
    return box(level, {size[0] - region[0], size[1] - region[1], size[2] - region[2]}, region);
  }

  void write(const MipBox& part, const std::vector<cl_uchar>& tight) const {
    must(clEnqueueWriteImage(queue()(), image(), CL_TRUE, part.origin.data(), part.region.data(), 0, 0,
                             tight.data(), 0, nullptr, nullptr));
  }
  void check(const std::string& what, Where where = Where::current()) {
    for (cl_uint level = 0; level < kLevels; ++level) {
      const MipBox all = whole(level);
      auto actual = poisoned<cl_uchar>(levels_[level].size());
      must(clEnqueueReadImage(queue()(), image(), CL_TRUE, all.origin.data(), all.region.data(), 0, 0,
                              actual.data(), 0, nullptr, nullptr));
      EXPECT_THAT(actual, HasValues(levels_[level], fmt::format("level {} after {}", level, what), where));
    }
  }

  cl::Memory image;

 private:
  ImageType type_;
  std::array<std::vector<cl_uchar>, kLevels> levels_;
};

std::vector<cl_uchar> newPixels(const MipBox& part, uint64_t seed = 99) {
  return seeded<cl_uchar>(Layout{}.end(part.regionBytes()), 0, 255, seed);
}

// The kernels run over one level. COORDINATES and the others take the lanes that the image's type uses.
constexpr const char* kMipSource = R"(
size_t item(void) { return (get_global_id(2) * get_global_size(1) + get_global_id(1)) * get_global_size(0) + get_global_id(0); }
int4 place(void) { return (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0); }
float4 extent(void) { return (float4)(get_global_size(0), get_global_size(1), get_global_size(2), 1); }
float4 centre(void) {
  float4 at = (convert_float4(place()) + 0.5f) / extent();
#ifdef LAYER
  at.LAYER = place().LAYER;
#endif
  return at;
}
uchar4 stored(float4 colour) { return convert_uchar4_sat_rte(colour * 255); }

kernel void read_level(global uchar4* out, read_only IMAGE image, sampler_t sampler, float level) {
  out[item()] = stored(read_imagef(image, sampler, centre().COORDINATES, level));
}
kernel void read_by_gradient(global uchar4* out, read_only IMAGE image, sampler_t sampler, float step) {
  const float4 along = (float4)(step, 0, 0, 0), none = 0;
  out[item()] = stored(read_imagef(image, sampler, centre().COORDINATES, along.SPACE, none.SPACE));
}
kernel void count_levels(global int* out, read_only IMAGE image) { *out = get_image_num_mip_levels(image); }
#ifdef WRITES
kernel void write_level(write_only IMAGE image, global const uchar4* in, int level) {
  write_imagef(image, place().COORDINATES, level, convert_float4(in[item()]) / 255);
}
#endif
)";

Launch mipKernel(const ImageType& type, const char* name, const Triple& extent) {
  constexpr std::array kLanes{"", "x", "xy", "xyzw"};
  std::string options =
      fmt::format("{} -DIMAGE=image{}_t -DCOORDINATES={} -DSPACE={}", newestLanguageOption(200), type.name,
                  kLanes[type.axes], kLanes[type.axes - (type.isArray() ? 1 : 0)]);
  if (type.isArray()) options += type.axes == 2 ? " -DLAYER=y" : " -DLAYER=z";
  std::vector<std::string> extensions{"cl_khr_mipmap_image"};
  KernelSignatures kernels{{"read_level", 4}, {"read_by_gradient", 4}, {"count_levels", 2}};
  if (std::string_view(name) == "write_level") {
    extensions.emplace_back("cl_khr_mipmap_image_writes");
    if (type.code == k3d.code) extensions.emplace_back("cl_khr_3d_image_writes");
    for (const std::string& extension : extensions) require(extension);
    kernels[name] = 3;
    options += " -DWRITES";
  }
  Launch launch = kernel(program(Source{pragmasFor(extensions) + kMipSource}, kernels, options), name);
  launch.global(extent[0], extent[1], extent[2]);
  return launch;
}

// Levels can be sampled only with normalized coordinates.
cl::Sampler mipSampler(cl_filter_mode betweenLevels) {
  const std::array<cl_sampler_properties, 7> properties{CL_SAMPLER_NORMALIZED_COORDS,
                                                        CL_TRUE,
                                                        CL_SAMPLER_ADDRESSING_MODE,
                                                        CL_ADDRESS_CLAMP_TO_EDGE,
                                                        CL_SAMPLER_MIP_FILTER_MODE_KHR,
                                                        betweenLevels,
                                                        0};
  return cl::Sampler(must(clCreateSamplerWithProperties(context()(), properties.data(), nullptr)));
}

CLGATE_SUITE(ExtensionMipmap, TableCase<ImageType>,
             Matrix("extension/cl_khr_mipmap_image/{case}/{row}").rows(kMipTypes));

TEST_P(ExtensionMipmap, ReadWrite) {
  MipChain chain(row());
  Info(clGetImageInfo, chain.image()).expect<cl_uint>(CLGATE_INFO(CL_IMAGE_NUM_MIP_LEVELS), kLevels);
  const MipBox part = chain.corner(1, 2);
  part.set(newPixels(part));
  chain.write(part, part.get());
  chain.check("clEnqueueWriteImage");
}

TEST_P(ExtensionMipmap, Fill) {
  MipChain chain(row());
  const MipBox part = chain.corner(2, 3);
  const cl_float4 colour{{1, 0, 0, 1}};
  must(clEnqueueFillImage(queue()(), chain.image(), &colour, part.origin.data(), part.region.data(), 0,
                          nullptr, nullptr));
  auto filled = part.get();
  memory::repeat(filled.data(), filled.size(), std::array<uint8_t, kMipPixel>{255, 0, 0, 255}.data(),
                 kMipPixel);
  part.set(filled);
  chain.check("clEnqueueFillImage");
}

TEST_P(ExtensionMipmap, Copy) {
  MipChain from(row(), 2);
  MipChain to(row());
  for (const auto& [fromLevel, toLevel] : {std::pair{0U, 2U}, {3U, 1U}}) {
    const MipBox source = from.corner(fromLevel, 3);
    const MipBox target = to.corner(toLevel, 3);
    must(clEnqueueCopyImage(queue()(), from.image(), to.image(), source.origin.data(), target.origin.data(),
                            source.region.data(), 0, nullptr, nullptr));
    target.set(source.get());
  }
  to.check("clEnqueueCopyImage");
}

TEST_P(ExtensionMipmap, CopyThroughBuffer) {
  constexpr size_t kOffset = 5 * kMipPixel;
  MipChain chain(row());
  const MipBox source = chain.corner(2, 2);
  const MipBox target = chain.corner(1, 2);
  const cl::Buffer buffer(context(), CL_MEM_READ_WRITE, kOffset + source.get().size());
  must(clEnqueueCopyImageToBuffer(queue()(), chain.image(), buffer(), source.origin.data(),
                                  source.region.data(), kOffset, 0, nullptr, nullptr));
  must(clEnqueueCopyBufferToImage(queue()(), buffer(), chain.image(), kOffset, target.origin.data(),
                                  target.region.data(), 0, nullptr, nullptr));
  target.set(source.get());
  chain.check("copies to and from a buffer");
}

TEST_P(ExtensionMipmap, Map) {
  MipChain chain(row());
  const MipBox part = chain.corner(1, 2);
  Layout pitches;
  auto* mapped = static_cast<uint8_t*>(must(clEnqueueMapImage(
      queue()(), chain.image(), CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, part.origin.data(), part.region.data(),
      &pitches.rowPitch, &pitches.slicePitch, 0, nullptr, nullptr, nullptr)));
  // The layers of a 1D array lie a slice pitch apart.
  if (row().code == k1dArray.code) pitches = {.rowPitch = pitches.slicePitch};
  const MipBox mapping{{}, part.region, mapped, pitches};
  const auto expected = part.get();
  EXPECT_THAT(mapping.get(), HasValues(expected, "the mapping of a level"));
  part.set(newPixels(part));
  mapping.set(part.get());
  queue().enqueueUnmapMemObject(chain.image, mapped);
  chain.check("clEnqueueMapImage");
}

TEST_P(ExtensionMipmap, KernelReads) {
  MipChain chain(row());
  newestLanguageOption(200);
  const cl::Sampler sampler = mipSampler(CL_FILTER_NEAREST);
  for (cl_uint level = 0; level < kLevels; ++level) {
    const auto expected = chain.whole(level).get();
    auto out = poisoned<cl_uchar>(expected.size());
    mipKernel(row(), "read_level", chain.extent(level))
        .run(out, chain.image, sampler, static_cast<cl_float>(level));
    EXPECT_THAT(out, HasValues(expected));
    // A step of 2^n pixels of the first level chooses level n. Only x changes, so approximations agree.
    const auto step = static_cast<cl_float>(1U << level) / kBaseExtent[0];
    out = poisoned<cl_uchar>(expected.size());
    mipKernel(row(), "read_by_gradient", chain.extent(level)).run(out, chain.image, sampler, step);
    EXPECT_THAT(out, HasValues(expected));
  }
  auto count = poisoned<cl_int>(1);
  mipKernel(row(), "count_levels", {1, 1, 1}).run(count, chain.image);
  EXPECT_THAT(count, HasValues([](size_t) { return kLevels; }));
}

// The specification gives filtering no precision, so this allows 1/32, as suites/image/ does.
TEST_P(ExtensionMipmap, LinearBetweenLevels) {
  MipChain chain(row());
  newestLanguageOption(200);
  for (const auto& [level, shade] : {std::pair{1U, 40}, {2U, 200}})
    chain.write(chain.whole(level), std::vector<cl_uchar>(chain.whole(level).get().size(), shade));
  const cl::Sampler sampler = mipSampler(CL_FILTER_LINEAR);
  auto out = poisoned<cl_uchar>(chain.whole(1).get().size());
  mipKernel(row(), "read_level", chain.extent(1)).run(out, chain.image, sampler, 1.5F);
  EXPECT_THAT(out, HasValues([](size_t) { return 120; }, "a read between two levels", 8));
}

CLGATE_SUITE(ExtensionMipmapWrite, TableCase<ImageType>,
             Matrix("extension/cl_khr_mipmap_image_writes/{case}/{row}").rows(kMipTypes));

TEST_P(ExtensionMipmapWrite, KernelWrites) {
  require("cl_khr_mipmap_image_writes");
  MipChain chain(row());
  for (const cl_int level : {1, 3, 0}) {
    const auto pixels = newPixels(chain.whole(level), 50 + level);
    mipKernel(row(), "write_level", chain.extent(level)).run(chain.image, pixels, level);
    chain.whole(level).set(pixels);
    chain.check("a kernel's write");
  }
}

}  // namespace
}  // namespace clgate::extension_cases
