// Pixels of every listed format, read without a sampler, written, and both in one kernel.

#include "suites/image/tables.hpp"
#include "suites/suite.hpp"

namespace clgate::image {
namespace {

using Coordinates = std::array<cl_int, 4>;

KernelText pixelText(const ImageParameter& parameter) {
  const bool reads = parameter.access != Access::writeOnly;
  std::string body =
      "  const uint i = get_global_id(0), items = get_global_size(0);\n  const int4 at = as_int4(in[i]);\n";
  if (reads) body += "  out[i] = " + parameter.read("at") + ";\n";
  if (parameter.access != Access::readOnly) body += "  " + parameter.write("at", "in[items + i]") + ";\n";
  if (parameter.access == Access::readWrite) {
    body += "  atomic_work_item_fence(CLK_IMAGE_MEM_FENCE, memory_order_acq_rel, memory_scope_work_item);\n";
    body += "  out[items + i] = " + parameter.read("at") + ";\n";
  }
  return imageKernelText(parameter, body);
}

// Backwards. A kernel that writes leaves some pixels out, which must then not change.
std::vector<size_t> visitedPixels(const TestImage& image) {
  std::vector<size_t> pixels;
  for (size_t pixel = image.pixels(); pixel-- > 0;) {
    if (image.parameter.access == Access::readOnly || pixel % 5 != 2) pixels.push_back(pixel);
  }
  return pixels;
}

std::string placeOf(const TestImage& image, size_t pixel) {
  const Coordinates place = image.coordinatesOf(pixel);
  return fmt::format("({})", fmt::join(std::span(place).first(image.made.type.axes), ", "));
}

std::string colourText(const ImageParameter& parameter, const Colour& colour) {
  if (parameter.component == kInt) return fmt::format("{}", fmt::join(colour.signedInteger, ", "));
  if (parameter.component == kUint) return fmt::format("{}", fmt::join(colour.unsignedInteger, ", "));
  return fmt::format("{}", fmt::join(colour.real, ", "));
}

void expectRead(const TestImage& image, const char* when, const std::vector<size_t>& visited,
                const std::vector<uint8_t>& contents, std::span<const RawColour> actual) {
  const SampledImage stored = image.sampledImage(contents);
  expectTexels(
      fmt::format("{} of {}{}", image.parameter.function("read"), image.name(), when), image.parameter,
      actual, [&](size_t i) { return stored.texels[visited[i]]; },
      [&](size_t i) { return placeOf(image, visited[i]); });
}

void expectWritten(const TestImage& image, const std::vector<size_t>& visited,
                   const std::vector<Colour>& colours, const std::vector<uint8_t>& now) {
  const PixelFormat& format = image.made.pixel;
  const auto check = fmt::format("{} to {}", image.parameter.function("write"), image.name());
  const auto bytesOf = [&](size_t pixel) {
    return std::span(now).subspan(pixel * format.bytes, format.bytes);
  };
  Mismatches written(check, visited.size());
  std::vector<bool> wasVisited(image.pixels());
  for (size_t i = 0; i < visited.size(); ++i) {
    const size_t pixel = visited[i];
    wasVisited[pixel] = true;
    const auto error = conversionError(format, colours[i], bytesOf(pixel).data(), Converter::kernel);
    if (!error) continue;
    written.add(pixel, std::as_bytes(bytesOf(pixel)), error->error, [&] {
      return fmt::format("at {} was given ({}){}", placeOf(image, pixel),
                         colourText(image.parameter, colours[i]), error->text);
    });
  }
  written.report();

  const auto padding = format.paddingBits();
  Mismatches others(check + ", beside the pixels that were written", now.size());
  for (size_t at = 0; at < now.size(); ++at) {
    const size_t pixel = at / format.bytes;
    if (wasVisited[pixel] || ((now[at] ^ image.bytes[at]) & ~padding[at % format.bytes]) == 0) continue;
    others.add(at, std::as_bytes(std::span(&now[at], 1)), std::nullopt, [&] {
      return fmt::format("at {} is {}, and was {}", placeOf(image, pixel), now[at], image.bytes[at]);
    });
  }
  others.report();
}

// The input is each item's coordinates, and then each one's colour.
std::vector<ImageLaunch> pixelLaunches(const TestImage& image) {
  const auto visited = visitedPixels(image);
  const size_t count = visited.size();
  const auto colours = randomColours(count, image.parameter.component == kHalf);
  std::vector<RawColour> in(2 * count);
  for (size_t i = 0; i < count; ++i) {
    in[i] = std::bit_cast<RawColour>(image.coordinatesOf(visited[i]));
    std::memcpy(&in[count + i], colours[i].formFor(image.made.pixel), sizeof(RawColour));
  }
  const auto check = [=, &image](std::span<const RawColour> out, const std::vector<uint8_t>& now) {
    const Access access = image.parameter.access;
    if (access != Access::writeOnly) expectRead(image, "", visited, image.bytes, out.first(count));
    if (access != Access::readOnly) expectWritten(image, visited, colours, now);
    if (access == Access::readWrite) expectRead(image, " after a write", visited, now, out.last(count));
  };
  return {{count, in, check}};
}

void checkPixels(const ImageParameter& parameter, const BuiltKernel& built) {
  launchOnImages(parameter, {}, built, pixelLaunches);
}

}  // namespace

void addPixelKernels(KernelTable& table, const ProgramSettings& common) {
  const auto add = [&](const std::string& name, Access access, int language) {
    for (const ImageParameter& parameter : imageParameters(access)) {
      parameter.addTo(table, "common", {.language = language, .preamble = common.preamble},
                      tableKernel(name + "/" + parameter.name(), pixelText, checkPixels, parameter));
    }
  };
  add("read", Access::readOnly, 120);
  add("write", Access::writeOnly, 110);
  add("read_write", Access::readWrite, 200);
}

}  // namespace clgate::image
