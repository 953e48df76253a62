#include "suites/image/image_parameter.hpp"

#include "fixtures/trace/kernel_results.hpp"

namespace clgate::image {
namespace {

// In the order of Access.
constexpr std::array kQualifiers{"read_only", "write_only", "read_write"};
constexpr std::array<cl_mem_flags, 3> kListFlags{CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY,
                                                 CL_MEM_KERNEL_READ_AND_WRITE};
constexpr std::array<cl_mem_flags, 3> kCreationFlags{CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY, CL_MEM_READ_WRITE};

std::string onAxes(const KernelImageType& type, const std::string& coordinates) {
  return coordinates + (type.axes() == 1 ? ".x" : type.axes() == 2 ? ".xy" : "");
}

bool halvesAreDefined(const PixelFormat& pixel, Access access) {
  if (pixel.encoding == Encoding::half) return true;
  if (pixel.family == Family::integer || pixel.family == Family::floating || pixel.srgb) return false;
  // A write may scale in half precision, which is too coarse for wider channels.
  return access == Access::readOnly || pixel.channels[0].bits <= 8;
}

bool suits(const ImageParameter& parameter, const PixelFormat& pixel) {
  if ((pixel.format.image_channel_order == CL_DEPTH) != parameter.type.depth) return false;
  if (pixel.srgb && parameter.access != Access::readOnly && !device().has("cl_khr_srgb_image_writes"))
    return false;
  if (parameter.component == kFloat) return pixel.family != Family::integer;
  if (parameter.component == kHalf) return halvesAreDefined(pixel, parameter.access);
  if (parameter.component == kInt) return pixel.encoding == Encoding::signedInteger;
  if (parameter.component == kUint) return pixel.encoding == Encoding::unsignedInteger;
  return true;
}

}  // namespace

std::string ImageParameter::name() const {
  return type.name + "/" + (component ? component->name : kQualifiers[static_cast<size_t>(access)]);
}

std::string ImageParameter::function(const char* verb) const {
  // The suffixes f, h, i and ui are how the names of the types begin.
  return fmt::format("{}_image{}", verb, std::string_view(component->name, component == kUint ? 2 : 1));
}

std::vector<memory::ImageSpec> ImageParameter::listedImages() const {
  requireImageType(type.apiTypes[0]);
  std::vector<memory::ImageSpec> images;
  for (const ImageType& apiType : type.apiTypes) {
    if (!isOffered(apiType)) continue;
    const auto forAccess = supportedFormats(apiType.code, kListFlags[static_cast<size_t>(access)]);
    for (const memory::ListedFormat& listed : memory::listedFormats(apiType)) {
      if (hasFormat(forAccess, listed.pixel.format) && suits(*this, listed.pixel))
        images.push_back({apiType, {listed.pixel, kCreationFlags[static_cast<size_t>(access)]}});
    }
  }
  return images;
}

std::string ImageParameter::declaration() const {
  return fmt::format("{} image{}_t image", kQualifiers[static_cast<size_t>(access)], type.name);
}

std::string ImageParameter::read(const std::string& coordinates, const std::string& sampler) const {
  const auto call = fmt::format("{}(image, {}{})", function("read"), sampler.empty() ? "" : sampler + ", ",
                                onAxes(type, coordinates));
  if (type.depth) return "(uint4)(as_uint(" + call + "))";
  return component == kHalf ? "as_uint4(convert_float4(" + call + "))" : "as_uint4(" + call + ")";
}

std::string ImageParameter::write(const std::string& coordinates, const std::string& colour) const {
  const auto value = component == kHalf ? "convert_half4(as_float4(" + colour + "))"
                     : type.depth       ? "as_float(" + colour + ".x)"
                                        : fmt::format("as_{}4({})", component->name, colour);
  return fmt::format("{}(image, {}, {})", function("write"), onAxes(type, coordinates), value);
}

void ImageParameter::addTo(KernelTable& table, std::string batch, ProgramSettings settings,
                           TableKernel entry) const {
  const auto need = [&](bool applies, const char* suffix, const char* capability) {
    if (!applies) return;
    batch += suffix;
    settings.needs.emplace_back(capability);
  };
  settings.needs.emplace_back("images");
  need(access == Access::readWrite, "_read_write", "__opencl_c_read_write_images");
  need(type.name == "3d" && access != Access::readOnly, "_3d_writes", "cl_khr_3d_image_writes");
  need(type.depth, "_depth", "cl_khr_depth_images");
  need(component == kHalf, "_fp16", "fp16");
  // What OpenCL C 1.1 has stays apart, so that such devices can run it.
  const bool isOld = (type.name == "2d" || type.name == "3d") && component != kHalf;
  if (!isOld) settings.language = std::max(settings.language, 120);
  if (access == Access::readWrite) settings.language = 200;
  addKernel(table, settings.language == 110 ? batch + "_cl1.1" : batch, {}, settings, std::move(entry));
}

std::vector<KernelImageType> kernelImageTypes() {
  std::vector<KernelImageType> all;
  for (const ImageType& type : kDistinctImageTypes) {
    const std::string name(type.name);
    all.push_back({name, {type}});
    if (type.code == k2d.code) all.back().apiTypes.push_back(k2dFromBuffer);
    if (type.code == k2d.code || type.code == k2dArray.code) all.push_back({name + "_depth", {type}, true});
  }
  return all;
}

std::vector<ImageParameter> imageParameters(Access access) {
  std::vector<ImageParameter> all;
  for (const KernelImageType& type : kernelImageTypes()) {
    for (const Scalar& component : {kFloat, kHalf, kInt, kUint}) {
      if (!type.depth || component == kFloat) all.push_back({type, component, access});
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

SampledImage TestImage::sampledImage(const std::vector<uint8_t>& contents) const {
  const ReadPrecision precision = parameter.component == kHalf   ? ReadPrecision::half
                                  : device().has("full_profile") ? ReadPrecision::full
                                                                 : ReadPrecision::embedded;
  SampledImage image{made.extent, made.type.axes, parameter.type.isArray(), {}, borderOf(made.pixel)};
  for (size_t i = 0; i < pixels(); ++i) {
    image.texels.push_back(texelOf(made.pixel, &contents[i * made.pixel.bytes], precision));
  }
  return image;
}

void expectTexels(const std::string& check, const ImageParameter& parameter,
                  std::span<const RawColour> actual, const std::function<Texel(size_t)>& expected,
                  const std::function<std::string(size_t)>& where) {
  const size_t components = parameter.type.depth ? 1 : 4;
  // The kernel converts halves to floats.
  const Scalar& type = parameter.isInteger() ? *parameter.component : kFloat;
  Mismatches mismatches(check, actual.size() * components);
  for (size_t i = 0; i < actual.size(); ++i) {
    const Texel texel = expected(i);
    for (size_t component = 0; component < components; ++component) {
      const auto value = static_cast<double>(type.valueOf(actual[i][component]));
      const Interval& allowed = texel[component];
      if (value >= allowed.low && value <= allowed.high) continue;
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

}  // namespace clgate::image
