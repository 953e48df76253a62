#include "suites/image/subjects.hpp"

#include <fmt/format.h>

#include <bit>

#include "fixtures/device/image_formats.hpp"
#include "fixtures/kernel/compare.hpp"
#include "fixtures/trace/judges.hpp"

namespace clgate::texture {
namespace {

// In the order of Values, and of Access.
constexpr std::array kValueNames{"float", "half", "int", "uint"};
constexpr std::array kFunctionSuffixes{"f", "h", "i", "ui"};
constexpr std::array kQualifiers{"read_only", "write_only", "read_write"};
constexpr std::array<cl_mem_flags, 3> kListFlags{CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY,
                                                 CL_MEM_KERNEL_READ_AND_WRITE};
constexpr std::array<cl_mem_flags, 3> kCreationFlags{CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY, CL_MEM_READ_WRITE};

std::string onAxes(const Shape& shape, const std::string& coordinates) {
  return coordinates + (shape.axes() == 1 ? ".x" : shape.axes() == 2 ? ".xy" : "");
}

bool halvesAreDefined(const PixelFormat& pixel, Access access) {
  if (pixel.encoding == memory::Encoding::half) return true;
  if (pixel.family == memory::Family::integer || pixel.family == memory::Family::floating || pixel.srgb)
    return false;
  // A write may scale in half precision, which is too coarse for wider channels.
  return access == Access::readOnly || pixel.channels[0].bits <= 8;
}

bool suits(const Subject& subject, const PixelFormat& pixel) {
  if ((pixel.format.image_channel_order == CL_DEPTH) != subject.shape.depth) return false;
  if (pixel.srgb && subject.access != Access::readOnly && !device().has("cl_khr_srgb_image_writes"))
    return false;
  switch (subject.values) {
    case Values::real:
      return pixel.family != memory::Family::integer;
    case Values::half:
      return halvesAreDefined(pixel, subject.access);
    case Values::signedInteger:
      return pixel.encoding == memory::Encoding::signedInteger;
    case Values::unsignedInteger:
      return pixel.encoding == memory::Encoding::unsignedInteger;
    case Values::any:
      break;
  }
  return true;
}

std::vector<PixelFormat> formatsFor(const Subject& subject, const memory::ImageType& type) {
  std::set<std::pair<cl_channel_order, cl_channel_type>> listed;
  for (const auto& format : supportedFormats(type.type, kListFlags[static_cast<size_t>(subject.access)])) {
    listed.emplace(format.image_channel_order, format.image_channel_data_type);
  }
  std::vector<PixelFormat> formats;
  for (const memory::ListedFormat& candidate : memory::listedFormats(type)) {
    const cl_image_format& format = candidate.pixel.format;
    if (listed.contains({format.image_channel_order, format.image_channel_data_type}) &&
        suits(subject, candidate.pixel)) {
      formats.push_back(candidate.pixel);
    }
  }
  return formats;
}

double numberOf(Values values, cl_uint bits) {
  if (values == Values::signedInteger) return static_cast<cl_int>(bits);
  if (values == Values::unsignedInteger) return bits;
  return std::bit_cast<float>(bits);
}

}  // namespace

std::string Subject::name() const {
  return shape.name + "/" +
         (values == Values::any ? kQualifiers[static_cast<size_t>(access)]
                                : kValueNames[static_cast<size_t>(values)]);
}

std::string Subject::function(const char* verb) const {
  return fmt::format("{}_image{}", verb, kFunctionSuffixes.at(static_cast<size_t>(values)));
}

std::vector<ImageKind> Subject::listedKinds() const {
  shape.types[0].require();
  std::vector<ImageKind> kinds;
  for (const memory::ImageType& type : shape.types) {
    if (!type.isOffered()) continue;
    for (const PixelFormat& pixel : formatsFor(*this, type)) kinds.push_back({type, pixel});
  }
  return kinds;
}

cl_mem_flags Subject::creationFlags() const { return kCreationFlags[static_cast<size_t>(access)]; }

std::string Subject::parameter() const {
  return fmt::format("{} image{}_t image", kQualifiers[static_cast<size_t>(access)], shape.name);
}

std::string Subject::read(const std::string& coordinates, const std::string& sampler) const {
  const auto call = fmt::format("{}(image, {}{})", function("read"), sampler.empty() ? "" : sampler + ", ",
                                onAxes(shape, coordinates));
  if (shape.depth) return "(uint4)(as_uint(" + call + "))";
  return values == Values::half ? "as_uint4(convert_float4(" + call + "))" : "as_uint4(" + call + ")";
}

std::string Subject::write(const std::string& coordinates, const std::string& colour) const {
  const auto value = values == Values::half ? "convert_half4(as_float4(" + colour + "))"
                     : shape.depth
                         ? "as_float(" + colour + ".x)"
                         : fmt::format("as_{}4({})", kValueNames.at(static_cast<size_t>(values)), colour);
  return fmt::format("{}(image, {}, {})", function("write"), onAxes(shape, coordinates), value);
}

void Subject::addTo(KernelTable& table, std::string batch, ProgramSettings settings,
                    TableKernel entry) const {
  const auto need = [&](bool applies, const char* suffix, const char* capability) {
    if (!applies) return;
    batch += suffix;
    settings.needs.emplace_back(capability);
  };
  settings.needs.emplace_back("images");
  need(access == Access::readWrite, "_read_write", "__opencl_c_read_write_images");
  need(shape.name == "3d" && access != Access::readOnly, "_3d_writes", "cl_khr_3d_image_writes");
  need(shape.depth, "_depth", "cl_khr_depth_images");
  need(values == Values::half, "_fp16", "fp16");
  // What OpenCL C 1.1 has stays apart, so that such devices can run it.
  const bool isOld = (shape.name == "2d" || shape.name == "3d") && values != Values::half;
  if (!isOld) settings.language = std::max(settings.language, 120);
  if (access == Access::readWrite) settings.language = 200;
  addKernel(table, settings.language == 110 ? batch + "_cl1.1" : batch, {}, settings, std::move(entry));
}

const std::vector<Shape>& shapes() {
  static const std::vector<Shape> all = [] {
    std::vector<Shape> made;
    for (const memory::ImageType& type : memory::kImageTypes) {
      if (type.fromBuffer && type.axes == 2) continue;
      made.push_back({type.name, {type}});
      if (type.type == CL_MEM_OBJECT_IMAGE2D) made.back().types.push_back(memory::k2dFromBuffer);
      if (type.type == CL_MEM_OBJECT_IMAGE2D || type.type == CL_MEM_OBJECT_IMAGE2D_ARRAY) {
        made.push_back({std::string(type.name) + "_depth", {type}, true});
      }
    }
    return made;
  }();
  return all;
}

std::vector<Subject> subjects(Access access) {
  std::vector<Subject> all;
  for (const Shape& shape : shapes()) {
    for (const Values values : {Values::real, Values::half, Values::signedInteger, Values::unsignedInteger}) {
      if (!shape.depth || values == Values::real) all.push_back({shape, values, access});
    }
  }
  return all;
}

std::string TestImage::name() const {
  return fmt::format("{} {}", made.type.name, formatName(made.pixel.format));
}

std::array<cl_int, 4> TestImage::coordinatesOf(size_t pixel) const {
  std::array<cl_int, 4> coordinates{};
  for (size_t axis = 0; axis < 3; pixel /= made.extent[axis++]) {
    coordinates[axis] = static_cast<cl_int>(pixel % made.extent[axis]);
  }
  return coordinates;
}

Texture TestImage::textureOf(const std::vector<uint8_t>& contents) const {
  const ReadPrecision precision = subject.values == Values::half ? ReadPrecision::half
                                  : device().has("full_profile") ? ReadPrecision::full
                                                                 : ReadPrecision::embedded;
  Texture image{made.extent, made.type.axes, subject.shape.layered(), {}, borderOf(made.pixel)};
  for (size_t i = 0; i < pixels(); ++i) {
    image.texels.push_back(texelOf(made.pixel, &contents[i * made.pixel.bytes], precision));
  }
  return image;
}

void expectTexels(const std::string& check, const Subject& subject, std::span<const RawColour> actual,
                  const std::function<Texel(size_t)>& expected,
                  const std::function<std::string(size_t)>& where) {
  const size_t components = subject.shape.depth ? 1 : 4;
  Mismatches mismatches(check, actual.size() * components);
  for (size_t i = 0; i < actual.size(); ++i) {
    const Texel texel = expected(i);
    for (size_t component = 0; component < components; ++component) {
      const double value = numberOf(subject.values, actual[i][component]);
      const Interval& allowed = texel[component];
      if (value >= allowed.low && value <= allowed.high) continue;
      const Scalar& type = subject.values == Values::signedInteger     ? kInt
                           : subject.values == Values::unsignedInteger ? kUint
                                                                       : kFloat;
      const ErrorSize error = type.error(value, value < allowed.low ? allowed.low : allowed.high);
      mismatches.add(i, std::as_bytes(std::span(&actual[i][component], 1)), error, [&] {
        return fmt::format("channel {} at {} is {:.10g}, expected {:.10g}{}", "rgba"[component], where(i),
                           value, allowed.low,
                           allowed.high == allowed.low ? "" : fmt::format(" to {:.10g}", allowed.high));
      });
      trace::rejectValue(type, std::as_bytes(actual), 4 * i + component, allowed.low, allowed.high);
    }
  }
  mismatches.report();
}

}  // namespace clgate::texture
