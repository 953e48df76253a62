// How the core image formats store a pixel.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include <CL/cl.h>

namespace clgate::memory {

enum class Encoding { unorm, snorm, signedInteger, unsignedInteger, half, single };
enum class Family { normalized, packed, integer, floating };

inline constexpr std::string_view kComponentLetters = "rgba";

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

}  // namespace clgate::memory
