// OpenCL C's scalar types as data, so that one reference serves them all.
#pragma once

#include <array>
#include <bit>

#include "core/values/failure_size.hpp"

namespace clgate {

// A value of any scalar type: its representation, extended with zeros.
using Bits = uint64_t;
// Holds every value of every integer type.
using Wide = __int128;

struct Scalar {
  enum class Kind { signedInteger, unsignedInteger, real };

  const char* name;
  int bits;
  Kind kind;
  // The capability that a device needs for it; empty where every device has it.
  const char* needs = "";
  // Of a real type: the significand's bits, the hidden one among them.
  int precision = 0;

  constexpr bool isReal() const { return kind == Kind::real; }
  constexpr bool isSigned() const { return kind == Kind::signedInteger; }
  constexpr size_t bytes() const { return bits / 8; }
  constexpr Bits mask() const { return ~Bits{0} >> (64 - bits); }
  constexpr Bits topBit() const { return Bits{1} << (bits - 1); }
  constexpr bool operator==(const Scalar& other) const { return bits == other.bits && kind == other.kind; }

  // For integer types.
  constexpr Wide lowest() const { return isSigned() ? -Wide{topBit()} : 0; }
  constexpr Wide highest() const { return isSigned() ? topBit() - 1 : mask(); }
  constexpr Wide integer(Bits value) const {
    return isSigned() && (value & topBit()) != 0 ? Wide{value} - Wide{mask()} - 1 : Wide{value};
  }
  constexpr Bits wrapped(Wide value) const { return static_cast<Bits>(value) & mask(); }

  // For real types. Normal numbers run from 2^minExponent() to just under 2^(maxExponent() + 1).
  constexpr int maxExponent() const { return (1 << (bits - precision - 1)) - 1; }
  constexpr int minExponent() const { return 1 - maxExponent(); }
  double real(Bits value) const;
  // Ties go to even.
  Bits nearest(double value) const;
  constexpr Bits infinity() const { return topBit() - leastNormal(); }
  constexpr Bits leastNormal() const { return Bits{1} << (precision - 1); }
  constexpr Bits quietBit() const { return Bits{1} << (precision - 2); }

  // For all types.
  constexpr bool isNan(Bits value) const { return isReal() && (value & ~topBit()) > infinity(); }
  constexpr bool isFinite(Bits value) const { return !isReal() || (value & ~topBit()) < infinity(); }
  constexpr bool isSubnormal(Bits value) const {
    return isReal() && (value & ~topBit()) != 0 && (value & ~topBit()) < leastNormal();
  }
  // Devices need not support signalling NaNs.
  constexpr Bits quieted(Bits value) const { return isNan(value) ? value | quietBit() : value; }
  // A real type rounds the number. An integer type wraps it, and takes its limits for the infinities.
  Bits bitsOf(long double number) const;
  // Exact, and with the sign of a zero or a NaN.
  long double valueOf(Bits value) const;

  // How far a number of this type is from the right one, which may lie between two of them.
  ErrorSize error(long double actual, long double expected) const;
  ErrorSize errorOfBits(Bits actual, Bits expected) const {
    return error(valueOf(actual), valueOf(expected));
  }

  // Such as "-3", or "0x1.8p+1 (3)".
  std::string shown(Bits value) const;
  // Such as "float4"; the scalar's own name for width 1.
  std::string vector(int width) const { return width == 1 ? name : name + std::to_string(width); }
};

inline constexpr Scalar kChar{"char", 8, Scalar::Kind::signedInteger};
inline constexpr Scalar kUchar{"uchar", 8, Scalar::Kind::unsignedInteger};
inline constexpr Scalar kShort{"short", 16, Scalar::Kind::signedInteger};
inline constexpr Scalar kUshort{"ushort", 16, Scalar::Kind::unsignedInteger};
inline constexpr Scalar kInt{"int", 32, Scalar::Kind::signedInteger};
inline constexpr Scalar kUint{"uint", 32, Scalar::Kind::unsignedInteger};
inline constexpr Scalar kLong{"long", 64, Scalar::Kind::signedInteger, "int64"};
inline constexpr Scalar kUlong{"ulong", 64, Scalar::Kind::unsignedInteger, "int64"};
inline constexpr Scalar kHalf{"half", 16, Scalar::Kind::real, "fp16", 11};
inline constexpr Scalar kFloat{"float", 32, Scalar::Kind::real, "", 24};
inline constexpr Scalar kDouble{"double", 64, Scalar::Kind::real, "fp64", 53};

inline constexpr std::array kIntegerTypes{kChar, kUchar, kShort, kUshort, kInt, kUint, kLong, kUlong};
inline constexpr std::array kRealTypes{kHalf, kFloat, kDouble};
inline constexpr std::array kScalarTypes{kChar, kUchar, kShort, kUshort, kInt,   kUint,
                                         kLong, kUlong, kHalf,  kFloat,  kDouble};

// The integer type of the same size. kIntegerTypes has a pair for each power of two.
inline const Scalar& signedOf(const Scalar& type) {
  return kIntegerTypes[2 * std::countr_zero(type.bytes())];
}
inline const Scalar& unsignedOf(const Scalar& type) {
  return kIntegerTypes[2 * std::countr_zero(type.bytes()) + 1];
}

}  // namespace clgate
