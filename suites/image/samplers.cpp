// Reads through every defined sampler mode, with samplers from the host and from the source.

#include "suites/image/tables.hpp"
#include "suites/suite.hpp"

namespace clgate::image {
namespace {

// The points of each mode in turn.
ImageLaunch samplingLaunch(const TestImage& image, const std::shared_ptr<const SampledImage>& contents,
                           const std::vector<SamplerMode>& modes, const BuiltKernel& built) {
  const size_t count = built.thorough ? 128 : 32;
  std::vector<RawColour> in;
  for (const SamplerMode& mode : modes) {
    for (const Point& point : samplingPoints(*contents, mode, count))
      in.push_back(std::bit_cast<RawColour>(point));
  }
  const auto check = [=, &image](std::span<const RawColour> out, const auto&) {
    for (size_t number = 0; number < modes.size(); ++number) {
      const auto pointAt = [&](size_t i) { return std::bit_cast<Point>(in[number * count + i]); };
      expectTexels(
          fmt::format("{} of {} with {}", image.parameter.function("read"), image.name(),
                      modes[number].name()),
          image.parameter, out.subspan(number * count, count),
          [&](size_t i) { return sampled(*contents, modes[number], pointAt(i)); },
          [&](size_t i) {
            const Point point = pointAt(i);
            return fmt::format("({})", fmt::join(std::span(point).first(contents->axes), ", "));
          });
    }
  };
  return {count, in, check};
}

KernelText hostSamplerText(const ImageParameter& parameter) {
  return imageKernelText(
      parameter,
      fmt::format(
          "  const float4 at = as_float4(in[get_global_id(0)]);\n  out[get_global_id(0)] = whole ? {} : {};",
          parameter.read("convert_int4(at)", "sampler"), parameter.read("at", "sampler")),
      true);
}

// A launch has one mode. So the gate tier tries them all on one format that every device has, and on each
// other format the border and a share of the rest.
bool gateTries(const PixelFormat& pixel, const SamplerMode& mode, size_t number) {
  const cl_image_format& format = pixel.format;
  if (format.image_channel_order == CL_DEPTH || (format.image_channel_order == CL_RGBA && pixel.bytes == 4)) {
    return true;
  }
  if (mode.addressing == CL_ADDRESS_CLAMP && mode.integerCoordinates) return true;
  return (number + format.image_channel_order + 3 * format.image_channel_data_type) % 9 == 0;
}

void checkHostSamplers(const ImageParameter& parameter, const BuiltKernel& built) {
  const auto modes = definedModes(parameter.isInteger());
  std::vector<cl::Sampler> samplers;
  for (const SamplerMode& mode : modes) {
    samplers.push_back(
        sampler(mode.addressing, mode.linear ? CL_FILTER_LINEAR : CL_FILTER_NEAREST, mode.normalized));
  }
  launchOnImages(parameter, {.filterable = true}, built, [&](const TestImage& image) {
    const auto contents = std::make_shared<const SampledImage>(image.sampledImage(image.bytes));
    std::vector<ImageLaunch> launches;
    for (size_t number = 0; number < modes.size(); ++number) {
      if (!built.thorough && !gateTries(image.made.pixel, modes[number], number)) continue;
      ImageLaunch& launch = launches.emplace_back(samplingLaunch(image, contents, {modes[number]}, built));
      launch.sampler = samplers[number];
      launch.whole = modes[number].integerCoordinates ? 1 : 0;
    }
    return launches;
  });
}

// The samplers that a kernel uses on one image must agree on normalization.
std::vector<SamplerMode> sourceModes(const ImageParameter& parameter, bool normalized) {
  auto modes = definedModes(parameter.isInteger());
  std::erase_if(modes, [&](const SamplerMode& mode) { return mode.normalized != normalized; });
  return modes;
}

std::string samplerName(const SamplerMode& mode) {
  return fmt::format("sampler_{:x}_{:d}{:d}", mode.addressing, mode.linear, mode.normalized);
}

// Normalized ones are declared at program scope, and the others in the kernel.
std::string samplerDeclarations(const std::vector<SamplerMode>& modes, bool normalized) {
  std::string text;
  for (const SamplerMode& mode : modes) {
    if (mode.normalized != normalized || mode.integerCoordinates) continue;
    text += fmt::format("{} sampler_t {} = {};\n", normalized ? "constant" : "const", samplerName(mode),
                        mode.literal());
  }
  return text;
}

KernelText sourceSamplerText(const ImageParameter& parameter, bool normalized) {
  const auto modes = sourceModes(parameter, normalized);
  std::string body = samplerDeclarations(modes, false) + "  uint i = get_global_id(0);\n";
  for (const SamplerMode& mode : modes) {
    body += fmt::format(
        "  out[i] = {};\n  i += get_global_size(0);\n",
        parameter.read(mode.integerCoordinates ? "convert_int4(as_float4(in[i]))" : "as_float4(in[i])",
                       samplerName(mode)));
  }
  return imageKernelText(parameter, body);
}

void checkSourceSamplers(const ImageParameter& parameter, bool normalized, const BuiltKernel& built) {
  const auto modes = sourceModes(parameter, normalized);
  // The samplers from the host meet every format.
  const ImageChoice choice{.filterable = true, .oneFormatIn = built.thorough ? 1U : 5U};
  launchOnImages(parameter, choice, built, [&](const TestImage& image) {
    const auto contents = std::make_shared<const SampledImage>(image.sampledImage(image.bytes));
    return std::vector{samplingLaunch(image, contents, modes, built)};
  });
}

}  // namespace

// The two kinds never share a batch: llvm-spirv 15 makes an invalid module of that.
void addSamplerKernels(KernelTable& table, const ProgramSettings& common) {
  const ProgramSettings withSamplers{.preamble = samplerDeclarations(definedModes(false), true)};
  for (const ImageParameter& parameter : imageParameters(Access::readOnly)) {
    if (!parameter.type.takesSampler()) continue;
    parameter.addTo(
        table, "common", common,
        tableKernel("host_sampler/" + parameter.name(), hostSamplerText, checkHostSamplers, parameter));
    // Each of these has many calls to compile, so only 2D images are also read as other than floats.
    if (parameter.component != kFloat && parameter.type.name != "2d") continue;
    for (const bool normalized : {false, true}) {
      const auto name = "source_sampler/" + parameter.name() + (normalized ? "/normalized" : "/unnormalized");
      parameter.addTo(table, "source_sampler", withSamplers,
                      tableKernel(name, sourceSamplerText, checkSourceSamplers, parameter, normalized));
    }
  }
}

}  // namespace clgate::image
