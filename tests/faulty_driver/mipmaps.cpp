// Mipmaps for a driver that has none, so that their cases run where no GPU is. The levels lie side by side in
// one wide image. It serves the cases of extension/cl_khr_mipmap_image*, and no others.
#include <algorithm>
#include <array>
#include <utility>

#include "tests/faulty_driver/extension.hpp"

namespace faulty {
namespace {

// Of the latest image with levels. A case's images are all alike.
cl_image_desc mipShape;
bool lastLevelIsAliased = false;

// The origin in the wide image, which lives until the end of the statement.
struct WideOrigin {
  explicit WideOrigin(const size_t* given) {
    const bool isFlat =
        mipShape.image_type == CL_MEM_OBJECT_IMAGE2D || mipShape.image_type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
    const size_t axes = mipShape.image_type == CL_MEM_OBJECT_IMAGE1D ? 1 : isFlat ? 2 : 3;
    std::copy_n(given, axes, origin.begin());
    const bool isAliased = lastLevelIsAliased && given[axes] + 1 == mipShape.num_mip_levels;
    origin[0] += (given[axes] - (isAliased ? 1 : 0)) * mipShape.image_width;
  }
  const size_t* operator*() const { return origin.data(); }

  std::array<size_t, 3> origin{};
};

// IMAGE, COORDINATES, SPACE and LAYER are among the case's build options.
constexpr const char* kMipFunctions = R"(
typedef __typeof__(((float4)0).COORDINATES) Point;
typedef __typeof__(((int4)0).COORDINATES) Pixel;
typedef __typeof__(((float4)0).SPACE) Gradient;
float4 texel(read_only IMAGE image, Point point, int level) {
  float4 at = 0;
  at.COORDINATES = point;
  int4 pixel = convert_int4(at * convert_float4(max(BASE >> level, 1)));
#ifdef LAYER
  pixel.LAYER = at.LAYER;
#endif
  pixel.x += level * BASE.x;
  return read_imagef(image, pixel.COORDINATES);
}
__attribute__((overloadable)) float4 mip_read(read_only IMAGE image, sampler_t sampler, Point point, float level) {
  return mix(texel(image, point, floor(level)), texel(image, point, ceil(level)), level - floor(level));
}
__attribute__((overloadable)) float4 mip_read(read_only IMAGE image, sampler_t sampler, Point point, Gradient x, Gradient y) {
  const Gradient size = convert_float4(BASE).SPACE;
  return texel(image, point, rint(log2(max(length(x * size), length(y * size)))));
}
void mip_write(write_only IMAGE image, Pixel pixel, int level, float4 colour) {
  write_imagef(image, pixel + (int4)(level * BASE.x, 0, 0, 0).COORDINATES, colour);
}
)";

std::string withMipFunctions(std::string source) {
  const std::string macros = "#define cl_khr_mipmap_image 1\n#define cl_khr_mipmap_image_writes 1\n";
  if (source.find("get_image_num_mip_levels") == std::string::npos) return macros + source;
  source = replaced(replaced(source, "read_imagef(", "mip_read("), "write_imagef(", "mip_write(");
  source = replaced(source, "get_image_num_mip_levels(image)", std::to_string(mipShape.num_mip_levels));
  const std::string base = "#define BASE ((int4)(" + std::to_string(mipShape.image_width) + ", " +
                           std::to_string(mipShape.image_height) + ", " +
                           std::to_string(mipShape.image_depth) + ", 0))\n";
  return macros + base + kMipFunctions + source;
}

// With the argument "last_level_is_aliased" it has that fault, and otherwise none.
FAULT(offers_mipmaps) {
  lastLevelIsAliased = argument == "last_level_is_aliased";
  advertiseExtension("cl_khr_mipmap_image");
  advertiseExtension("cl_khr_mipmap_image_writes");
  rewriteSource(withMipFunctions);
  HOOK(clCreateImage,
       [](auto next, cl_context context, auto flags, auto format, const cl_image_desc* given, auto... rest) {
         cl_image_desc wide = mipShape = *given;
         wide.image_width *= std::exchange(wide.num_mip_levels, 0);
         return next(context, flags, format, &wide, rest...);
       });
  HOOK(clGetImageInfo, [](auto next, cl_mem image, cl_uint name, auto... result) {
    return name == CL_IMAGE_NUM_MIP_LEVELS ? answerValue(mipShape.num_mip_levels, result...)
                                           : next(image, name, result...);
  });
  HOOK(clCreateSamplerWithProperties, [](auto next, cl_context context, auto, cl_int* errcode) {
    return next(context, std::array<cl_sampler_properties, 1>{}.data(), errcode);
  });
  const auto originIsFourth = [](auto next, auto queue, auto image, auto third, const size_t* origin,
                                 auto... rest) {
    return next(queue, image, third, *WideOrigin(origin), rest...);
  };
  const auto originIsFifth = [](auto next, auto queue, auto object, auto third, auto fourth,
                                const size_t* origin, auto... rest) {
    return next(queue, object, third, fourth, *WideOrigin(origin), rest...);
  };
  HOOK(clEnqueueReadImage, originIsFourth);
  HOOK(clEnqueueWriteImage, originIsFourth);
  HOOK(clEnqueueFillImage, originIsFourth);
  HOOK(clEnqueueCopyImageToBuffer, originIsFourth);
  HOOK(clEnqueueCopyBufferToImage, originIsFifth);
  HOOK(clEnqueueMapImage, originIsFifth);
  HOOK(clEnqueueCopyImage,
       [](auto next, auto queue, auto from, auto to, const size_t* source, const size_t* target,
          auto... rest) { return next(queue, from, to, *WideOrigin(source), *WideOrigin(target), rest...); });
}

}  // namespace
}  // namespace faulty
