#include "core/values/pixel_format.hpp"

#include <algorithm>
#include <map>

namespace clgate::memory {
namespace {

// The channels from the lowest address on; x is padding.
const std::map<cl_channel_order, std::string_view> kChannelLetters{
    {CL_R, "r"},       {CL_A, "a"},        {CL_DEPTH, "r"},    {CL_LUMINANCE, "r"}, {CL_INTENSITY, "r"},
    {CL_RG, "rg"},     {CL_RA, "ra"},      {CL_Rx, "rx"},      {CL_RGB, "rgb"},     {CL_RGx, "rgx"},
    {CL_RGBA, "rgba"}, {CL_ARGB, "argb"},  {CL_BGRA, "bgra"},  {CL_ABGR, "abgr"},   {CL_RGBx, "rgbx"},
    {CL_sRGB, "rgb"},  {CL_sRGBA, "rgba"}, {CL_sBGRA, "bgra"}, {CL_sRGBx, "rgbx"}};

struct ChannelType {
  cl_channel_type type;
  Encoding encoding;
  Family family;
  size_t bytes;
  // Of a packed type, whose `bytes` are those of the whole pixel.
  std::vector<Channel> packed;
};

const std::vector<ChannelType> kChannelTypes{
    {CL_UNORM_INT8, Encoding::unorm, Family::normalized, 1},
    {CL_UNORM_INT16, Encoding::unorm, Family::normalized, 2},
    {CL_SNORM_INT8, Encoding::snorm, Family::normalized, 1},
    {CL_SNORM_INT16, Encoding::snorm, Family::normalized, 2},
    {CL_SIGNED_INT8, Encoding::signedInteger, Family::integer, 1},
    {CL_SIGNED_INT16, Encoding::signedInteger, Family::integer, 2},
    {CL_SIGNED_INT32, Encoding::signedInteger, Family::integer, 4},
    {CL_UNSIGNED_INT8, Encoding::unsignedInteger, Family::integer, 1},
    {CL_UNSIGNED_INT16, Encoding::unsignedInteger, Family::integer, 2},
    {CL_UNSIGNED_INT32, Encoding::unsignedInteger, Family::integer, 4},
    {CL_HALF_FLOAT, Encoding::half, Family::floating, 2},
    {CL_FLOAT, Encoding::single, Family::floating, 4},
    {CL_UNORM_SHORT_565, Encoding::unorm, Family::packed, 2, {{0, 11, 5}, {1, 5, 6}, {2, 0, 5}}},
    {CL_UNORM_SHORT_555, Encoding::unorm, Family::packed, 2, {{0, 10, 5}, {1, 5, 5}, {2, 0, 5}}},
    {CL_UNORM_INT_101010, Encoding::unorm, Family::packed, 4, {{0, 20, 10}, {1, 10, 10}, {2, 0, 10}}},
    {CL_UNORM_INT_101010_2,
     Encoding::unorm,
     Family::packed,
     4,
     {{0, 22, 10}, {1, 12, 10}, {2, 2, 10}, {3, 0, 2}}}};

}  // namespace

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
  const cl_channel_order order = format.image_channel_order;
  const auto type = std::ranges::find(kChannelTypes, format.image_channel_data_type, &ChannelType::type);
  if (type == kChannelTypes.end() || !kChannelLetters.contains(order)) return std::nullopt;
  PixelFormat pixel{format, type->encoding, type->family, type->bytes, type->packed};
  if (type->family == Family::packed) return pixel;

  const std::string_view letters = kChannelLetters.at(order);
  pixel.srgb = order == CL_sRGB || order == CL_sRGBx || order == CL_sRGBA || order == CL_sBGRA;
  pixel.bytes *= letters.size();
  for (size_t i = 0; i < letters.size(); ++i) {
    if (letters[i] == 'x') continue;
    pixel.channels.push_back({kComponentLetters.find(letters[i]), i * type->bytes * 8, type->bytes * 8});
  }
  pixel.unpaddedBytes = pixel.channels.size() * type->bytes;
  return pixel;
}

}  // namespace clgate::memory
