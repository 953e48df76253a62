// The types of a user's data: OpenCL C's scalars and vectors, plain bytes, and the pixels of image formats.
#pragma once

#include <cstring>
#include <optional>
#include <string>

#include "core/values/scalar.hpp"

namespace clgate::casefile {

// Elements as a little-endian device holds them.
using Bytes = std::string;

struct Type {
  // "float4", "bytes" or "CL_RGBA/CL_UNORM_INT8".
  std::string name = "bytes";
  Scalar scalar = kUchar;
  // The values in an element, and the room for them: a float3 takes that of four.
  size_t width = 1;
  size_t stride = 1;
  // Some packed pixels have bits that the specification leaves undefined.
  Bits usedBits = ~Bits{0};
  uint32_t channelOrder = 0;
  uint32_t channelType = 0;

  bool isBytes() const { return name == "bytes"; }
  size_t bytes() const { return stride * scalar.bytes(); }
  // The place of the nth value, which leaves out padding.
  size_t slot(size_t nth) const { return width == stride ? nth : nth / width * stride + nth % width; }

  Bits get(const Bytes& data, size_t nth) const {
    Bits value = 0;
    std::memcpy(&value, data.data() + slot(nth) * scalar.bytes(), scalar.bytes());
    return value & usedBits;
  }
  void set(Bytes& data, size_t nth, Bits value) const {
    std::memcpy(data.data() + slot(nth) * scalar.bytes(), &value, scalar.bytes());
  }
};

std::optional<Type> findType(const std::string& text);

// What a command prints. No argument of a kernel has this type.
inline constexpr const char* kTextType = "text";

// These throw std::invalid_argument, which names the nearest valid choice.
Type parseType(const std::string& text);
Type parseImageFormat(const std::string& text);

// NumPy's letter for the kind of number: i, u or f.
inline char numpyKind(const Scalar& scalar) {
  return scalar.isReal() ? 'f' : (scalar.isSigned() ? 'i' : 'u');
}
// "float32".
std::string numpyName(char kind, size_t bytes);
std::string numpyName(const Scalar& scalar);
// The end of a message that gives OpenCL C's name for NumPy's type, as "uint8" is a vector in OpenCL C.
std::string numpyHint(const std::string& text);

}  // namespace clgate::casefile
