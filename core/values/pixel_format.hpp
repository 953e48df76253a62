// The core image formats: their names, and how they store a pixel.
#pragma once

#include <span>
#include <vector>

#include <CL/cl.h>

#include "core/values/scalar.hpp"

namespace clgate {

enum class Encoding { unorm, snorm, signedInteger, unsignedInteger, half, single };
enum class Family { normalized, packed, integer, floating };

inline constexpr std::string_view kComponentLetters = "rgba";

struct ChannelOrder {
  const char* name;
  cl_channel_order code;
  // The channels from the lowest address on; x is padding.
  std::string_view letters;
};

struct ChannelType {
  const char* name;
  cl_channel_type code;
  Encoding encoding;
  // Holds one channel, or the whole pixel of a packed type.
  Scalar scalar;
  // Of a packed type: the bits of red, green, blue and alpha, of which red's are the highest.
  std::array<size_t, 4> packedBits{};

  // 0 unless it is packed.
  size_t packedTotal() const { return packedBits[0] + packedBits[1] + packedBits[2] + packedBits[3]; }
};

std::span<const ChannelOrder> channelOrders();
std::span<const ChannelType> channelTypes();

// "CL_RGBA/CL_UNORM_INT8". What only an extension defines is shown as a number.
std::string formatName(const cl_image_format& format);

struct Channel {
  // 0 to 3 for red, green, blue and alpha.
  size_t component;
  size_t firstBit;
  size_t bits;
};

struct PixelFormat {
  cl_image_format format;
  Encoding encoding;
  Family family;
  size_t bytes;
  std::vector<Channel> channels;
  bool srgb = false;
  // Without the x of orders such as CL_Rx, which has storage in the current text and had none in older ones.
  size_t unpaddedBytes = bytes;

  // The bits of a pixel that belong to no channel.
  std::vector<uint8_t> paddingBits() const;
};

// Empty for a format that only an extension defines.
std::optional<PixelFormat> pixelFormat(const cl_image_format& format);

// The integer that a channel's bits spell in the pixel at `stored`, with its sign where the format has one.
int64_t storedValue(const PixelFormat& pixel, const Channel& channel, const uint8_t* stored);

}  // namespace clgate
