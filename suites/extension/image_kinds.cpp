// Depth images, views of images, and writes to 3D and sRGB images. suites/image/ has every format; here one
// command writes what the next reads, with only the queue's order between them.
#include "fixtures/objects/memory/images.hpp"
#include "suites/extension/extension.hpp"

namespace clgate::extension_cases {
namespace {

constexpr Triple kKindExtent{13, 6, 3};
constexpr size_t kShades = 255;

struct ImageKind {
  const char* name;
  const char* extension;
  ImageType type;
  cl_image_format format;
  const char* parameter;
  // Of a value that has been stored and read again.
  double tolerance;
};

// An sRGB step is at most 2.3/255 wide. Storing may be off by 0.6 of a step, and reading by 0.5.
// clang-format off
const std::vector<ImageKind> kImageKinds{
    {"cl_khr_3d_image_writes/write_then_read", "cl_khr_3d_image_writes", k3d, {CL_RGBA, CL_FLOAT}, "image3d_t", 0},
    {"cl_khr_depth_images/write_then_read/2d_float", "cl_khr_depth_images", k2d, {CL_DEPTH, CL_FLOAT},
     "image2d_depth_t", 0},
    {"cl_khr_depth_images/write_then_read/2d_unorm", "cl_khr_depth_images", k2d, {CL_DEPTH, CL_UNORM_INT16},
     "image2d_depth_t", 1.0 / 65535},
    {"cl_khr_depth_images/write_then_read/2d_array_float", "cl_khr_depth_images", k2dArray, {CL_DEPTH, CL_FLOAT},
     "image2d_array_depth_t", 0},
    {"cl_khr_depth_images/write_then_read/2d_array_unorm", "cl_khr_depth_images", k2dArray,
     {CL_DEPTH, CL_UNORM_INT16}, "image2d_array_depth_t", 1.0 / 65535},
    {"cl_khr_srgb_image_writes/write_then_read", "cl_khr_srgb_image_writes", k2d, {CL_sRGBA, CL_UNORM_INT8},
     "image2d_t", 2.6 / 255},
};
// clang-format on

constexpr const char* kKindSource = R"(
size_t item(void) { return (get_global_id(2) * get_global_size(1) + get_global_id(1)) * get_global_size(0) + get_global_id(0); }
int4 place(void) { return (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0); }
kernel void store(write_only IMAGE image, global const float* in) { write_imagef(image, place().AXES, (PIXEL)in[item()]); }
kernel void load(read_only IMAGE image, global float* out) { out[item()] = ((float4)read_imagef(image, place().AXES)).x; }
)";

Launch kindKernel(const ImageKind& kind, const char* name) {
  const bool isDepth = kind.format.image_channel_order == CL_DEPTH;
  const std::string options =
      fmt::format("{} -DIMAGE={} -DAXES={} -DPIXEL={}", newestLanguageOption(120), kind.parameter,
                  kind.type.axes == 2 ? "xy" : "xyzw", isDepth ? "float" : "float4");
  const Triple extent = kind.type.region(kKindExtent);
  Launch launch = kernel(
      program(Source{pragmasFor({kind.extension}) + kKindSource}, {{"store", 2}, {"load", 2}}, options),
      name);
  launch.global(extent[0], extent[1], extent[2]);
  return launch;
}

cl::Memory makeKindImage(const ImageKind& kind) {
  require(kind.extension);
  requireImageType(kind.type);
  requireFormat(kind.format, kind.type.code, CL_MEM_READ_WRITE);
  const cl_image_desc description = kind.type.description(kKindExtent);
  return cl::Memory(
      must(clCreateImage(context()(), CL_MEM_READ_WRITE, &kind.format, &description, nullptr, nullptr)),
      false);
}

CLGATE_SUITE(ExtensionImageKind, TableCase<ImageKind>, Matrix("extension/{row}").rows(kImageKinds));

// In the second round, a fill comes between the kernels.
TEST_P(ExtensionImageKind, WriteThenRead) {
  const cl::Memory image = makeKindImage(row());
  const Triple extent = row().type.region(kKindExtent);
  for (const bool fills : {false, true}) {
    auto values = seeded<cl_float>(extent[0] * extent[1] * extent[2], 0, kShades, fills ? 2 : 1);
    for (cl_float& value : values) value /= kShades;
    const cl::Buffer in(context(), CL_MEM_COPY_HOST_PTR, values.size() * sizeof(cl_float), values.data());
    kindKernel(row(), "store").with(image, in).enqueue({queue()()});
    if (fills) {
      // A depth image's colour is one float.
      const cl_float4 colour{{0.25F, 0.5F, 0.75F, 1}};
      const Triple lastRow{0, extent[1] - 1, extent[2] - 1};
      must(clEnqueueFillImage(queue()(), image(), &colour, lastRow.data(), Triple{extent[0], 1, 1}.data(), 0,
                              nullptr, nullptr));
      std::fill_n(values.rbegin(), extent[0], colour.s[0]);
    }
    auto out = poisoned<cl_float>(values.size());
    kindKernel(row(), "load").run(image, out);
    EXPECT_THAT(out, HasValues([&](size_t i) { return values[i]; },
                               fills ? "a read after a fill" : "a read after a write", row().tolerance));
  }
}

// A second image over the storage of the first, with another channel order.
struct ImageView {
  const char* name;
  const char* extension;
  cl_image_format original;
  cl_image_format view;
  bool isOverBuffer;
  // What a kernel reads from the view's first channel, given the pixel's bytes.
  double (*firstChannel)(const cl_uchar* pixel);
};

double linearOfSrgbByte(const cl_uchar* pixel) {
  const double encoded = pixel[0] / 255.0;
  return encoded <= 0.04045 ? encoded / 12.92 : std::pow((encoded + 0.055) / 1.055, 2.4);
}

// clang-format off
const std::vector<ImageView> kImageViews{
    {"cl_khr_image2d_from_buffer/srgb_view", "cl_khr_image2d_from_buffer", {CL_RGBA, CL_UNORM_INT8},
     {CL_sRGBA, CL_UNORM_INT8}, true, linearOfSrgbByte},
    {"cl_khr_depth_images/depth_view", "cl_khr_depth_images", {CL_R, CL_UNORM_INT16}, {CL_DEPTH, CL_UNORM_INT16},
     false, [](const cl_uchar* pixel) { return (pixel[0] + 256 * pixel[1]) / 65535.0; }},
};
// clang-format on

CLGATE_SUITE(ExtensionImageView, TableCase<ImageView>, Matrix("extension/{row}").rows(kImageViews));

TEST_P(ExtensionImageView, SeesEachWrite) {
  require(row().extension);
  requireVersion(200);
  for (const cl_image_format& format : {row().original, row().view})
    requireFormat(format, k2d.code, CL_MEM_READ_ONLY);
  const size_t alignment = device().info<cl_uint>(CL_DEVICE_IMAGE_PITCH_ALIGNMENT);
  const Triple extent{std::max<size_t>(alignment, 64), 5, 1};
  const size_t pixels = extent[0] * extent[1];
  const size_t pixelBytes = pixelFormat(row().original)->bytes;
  const cl::Buffer storage(context(), CL_MEM_READ_WRITE, pixels * pixelBytes);
  cl_image_desc description = k2d.description(extent);
  if (row().isOverBuffer) description.buffer = storage();
  const auto create = [&](const cl_image_format& format) {
    return clCreateImage(context()(), CL_MEM_READ_ONLY, &format, &description, nullptr, nullptr);
  };
  const cl::Memory original(must(create(row().original)), false);
  description.buffer = original();
  cl_mem made = create(row().view);
  // The view's description must match the original's. Drivers take that to be the given one, or the queried
  // one.
  if (tolerate({CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, CL_INVALID_IMAGE_DESCRIPTOR})) {
    description.image_row_pitch = query<size_t>(clGetImageInfo, original(), CL_IMAGE_ROW_PITCH);
    made = create(row().view);
  }
  const cl::Memory view(must(made), false);
  const bool isDepth = row().view.image_channel_order == CL_DEPTH;
  const std::string options =
      newestLanguageOption(200) + (isDepth ? " -DIMAGE=image2d_depth_t" : " -DIMAGE=image2d_t");
  const Source source{R"(
kernel void read_view(global float* out, read_only IMAGE view) {
  const int2 at = (int2)(get_global_id(0), get_global_id(1));
  out[at.y * get_global_size(0) + at.x] = ((float4)read_imagef(view, at)).x;
})"};
  for (uint64_t seed = 1; seed <= 2; ++seed) {
    const auto bytes = seeded<cl_uchar>(pixels * pixelBytes, 0, 255, seed);
    must(clEnqueueWriteImage(queue()(), original(), CL_TRUE, Triple{}.data(), extent.data(), 0, 0,
                             bytes.data(), 0, nullptr, nullptr));
    auto out = poisoned<cl_float>(pixels);
    kernel(program(source, {{"read_view", 2}}, options)).global(extent[0], extent[1]).run(out, view);
    // Half of the widest step of sRGB.
    EXPECT_THAT(
        out, HasValues([&](size_t i) { return row().firstChannel(&bytes[i * pixelBytes]); }, "", 1.2 / 255));
  }
}

}  // namespace
}  // namespace clgate::extension_cases
