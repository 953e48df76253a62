#include "core/values/pixel_format.hpp"

#include <fmt/format.h>

namespace clgate {
namespace {

#define NAMED(code) #code, code

constexpr auto kChannelOrders = std::to_array<ChannelOrder>({
    {NAMED(CL_R), "r"},         {NAMED(CL_A), "a"},        {NAMED(CL_INTENSITY), "r"},
    {NAMED(CL_LUMINANCE), "r"}, {NAMED(CL_DEPTH), "r"},    {NAMED(CL_RG), "rg"},
    {NAMED(CL_RA), "ra"},       {NAMED(CL_RGB), "rgb"},    {NAMED(CL_sRGB), "rgb"},
    {NAMED(CL_RGBA), "rgba"},   {NAMED(CL_BGRA), "bgra"},  {NAMED(CL_ARGB), "argb"},
    {NAMED(CL_ABGR), "abgr"},   {NAMED(CL_sRGBA), "rgba"}, {NAMED(CL_sBGRA), "bgra"},
    {NAMED(CL_Rx), "rx"},       {NAMED(CL_RGx), "rgx"},    {NAMED(CL_RGBx), "rgbx"},
    {NAMED(CL_sRGBx), "rgbx"},
});

constexpr auto kChannelTypes = std::to_array<ChannelType>({
    {NAMED(CL_SNORM_INT8), Encoding::snorm, kChar},
    {NAMED(CL_SNORM_INT16), Encoding::snorm, kShort},
    {NAMED(CL_UNORM_INT8), Encoding::unorm, kUchar},
    {NAMED(CL_UNORM_INT16), Encoding::unorm, kUshort},
    {NAMED(CL_SIGNED_INT8), Encoding::signedInteger, kChar},
    {NAMED(CL_SIGNED_INT16), Encoding::signedInteger, kShort},
    {NAMED(CL_SIGNED_INT32), Encoding::signedInteger, kInt},
    {NAMED(CL_UNSIGNED_INT8), Encoding::unsignedInteger, kUchar},
    {NAMED(CL_UNSIGNED_INT16), Encoding::unsignedInteger, kUshort},
    {NAMED(CL_UNSIGNED_INT32), Encoding::unsignedInteger, kUint},
    {NAMED(CL_HALF_FLOAT), Encoding::half, kHalf},
    {NAMED(CL_FLOAT), Encoding::single, kFloat},
    {NAMED(CL_UNORM_SHORT_565), Encoding::unorm, kUshort, {5, 6, 5}},
    {NAMED(CL_UNORM_SHORT_555), Encoding::unorm, kUshort, {5, 5, 5}},
    {NAMED(CL_UNORM_INT_101010), Encoding::unorm, kUint, {10, 10, 10}},
    {NAMED(CL_UNORM_INT_101010_2), Encoding::unorm, kUint, {10, 10, 10, 2}},
});

#undef NAMED

Family familyOf(const ChannelType& type) {
  if (type.packedTotal() > 0) return Family::packed;
  if (type.encoding == Encoding::unorm || type.encoding == Encoding::snorm) return Family::normalized;
  return type.scalar.isReal() ? Family::floating : Family::integer;
}

template <class Row, size_t kCount>
std::string channelName(const std::array<Row, kCount>& rows, cl_uint code) {
  const auto found = std::ranges::find(rows, code, &Row::code);
  return found == rows.end() ? fmt::format("{:#x}", code) : found->name;
}

}  // namespace

std::span<const ChannelOrder> channelOrders() { return kChannelOrders; }
std::span<const ChannelType> channelTypes() { return kChannelTypes; }

std::string formatName(const cl_image_format& format) {
  return channelName(kChannelOrders, format.image_channel_order) + "/" +
         channelName(kChannelTypes, format.image_channel_data_type);
}

int64_t storedValue(const PixelFormat& pixel, const Channel& channel, const uint8_t* stored) {
  int64_t value = 0;
  for (size_t i = 0; i < channel.bits; ++i) {
    const size_t bit = channel.firstBit + i;
    value |= static_cast<int64_t>((stored[bit / 8] >> (bit % 8)) & 1) << i;
  }
  const bool isSigned = pixel.encoding == Encoding::snorm || pixel.encoding == Encoding::signedInteger;
  return isSigned && (value >> (channel.bits - 1)) != 0 ? value - (int64_t{1} << channel.bits) : value;
}

std::vector<uint8_t> PixelFormat::paddingBits() const {
  std::vector<uint8_t> padding(bytes, 0xFF);
  for (const Channel& channel : channels) {
    for (size_t bit = channel.firstBit; bit < channel.firstBit + channel.bits; ++bit) {
      padding[bit / 8] &= ~(1U << (bit % 8));
    }
  }
  return padding;
}

std::optional<PixelFormat> pixelFormat(const cl_image_format& format) {
  const auto order = std::ranges::find(kChannelOrders, format.image_channel_order, &ChannelOrder::code);
  const auto type = std::ranges::find(kChannelTypes, format.image_channel_data_type, &ChannelType::code);
  if (order == kChannelOrders.end() || type == kChannelTypes.end()) return std::nullopt;
  PixelFormat pixel{format, type->encoding, familyOf(*type), type->scalar.bytes()};
  for (size_t component = 0, firstBit = type->packedTotal(); firstBit > 0; ++component) {
    firstBit -= type->packedBits[component];
    pixel.channels.push_back({component, firstBit, type->packedBits[component]});
  }
  if (pixel.family == Family::packed) return pixel;

  const std::string_view letters = order->letters;
  const size_t bits = type->scalar.bits;
  for (size_t i = 0; i < letters.size(); ++i) {
    if (letters[i] != 'x') pixel.channels.push_back({kComponentLetters.find(letters[i]), i * bits, bits});
  }
  pixel.srgb = std::string_view(order->name).starts_with("CL_s");
  pixel.bytes *= letters.size();
  pixel.unpaddedBytes *= pixel.channels.size();
  return pixel;
}

}  // namespace clgate
