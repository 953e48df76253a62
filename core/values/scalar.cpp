#include "core/values/scalar.hpp"

#include <CL/cl_half.h>
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

namespace clgate {
namespace {

const Scalar& integerLike(const Scalar& type, Scalar::Kind kind) {
  return *std::ranges::find(kIntegerTypes, Scalar{"", type.bits, kind});
}

}  // namespace

double Scalar::real(Bits value) const {
  if (bits == 16) return cl_half_to_float(static_cast<cl_half>(value));
  return bits == 32 ? std::bit_cast<float>(static_cast<uint32_t>(value)) : std::bit_cast<double>(value);
}

Bits Scalar::nearest(double value) const {
  if (bits == 16) return cl_half_from_double(value, CL_HALF_RTE);
  return bits == 32 ? std::bit_cast<uint32_t>(static_cast<float>(value)) : std::bit_cast<Bits>(value);
}

Bits Scalar::bitsOf(long double number) const {
  if (isReal()) return nearest(static_cast<double>(number));
  return wrapped(!std::isinf(number) ? static_cast<Wide>(number) : number > 0 ? highest() : lowest());
}

bool Scalar::isSubnormal(Bits value) const {
  const Bits magnitude = value & ~topBit();
  return isReal() && magnitude != 0 && magnitude < Bits{1} << (precision - 1);
}

ErrorSize Scalar::error(long double actual, long double expected) const {
  if (actual == expected || (std::isnan(actual) && std::isnan(expected))) return {};
  constexpr double kEndless = ErrorSize::kEndless;
  if (!std::isfinite(actual) || !std::isfinite(expected)) return {kEndless, kEndless, kEndless};
  const auto capped = [](long double value) {
    return static_cast<double>(std::min<long double>(value, kEndless));
  };
  const long double off = std::abs(actual - expected);
  ErrorSize found{capped(off), expected == 0 ? 0 : capped(off / std::abs(expected))};
  if (isReal())
    found.ulp = capped(std::ldexp(off, precision - 1 - std::max(std::ilogb(expected), minExponent())));
  return found;
}

ErrorSize Scalar::errorOfBits(Bits actual, Bits expected) const {
  if (isReal()) return error(real(actual), real(expected));
  return error(static_cast<long double>(integer(actual)), static_cast<long double>(integer(expected)));
}

std::string Scalar::shown(Bits value) const {
  if (!isReal()) return fmt::format("{}", integer(value));
  const double number = real(value);
  if (number == 0 || !std::isfinite(number)) return fmt::format("{}", number);
  return fmt::format("{:a} ({:.{}g})", number, number, bits == 64 ? 17 : 9);
}

std::string Scalar::vector(int width) const { return width == 1 ? name : name + std::to_string(width); }

const Scalar& signedOf(const Scalar& type) { return integerLike(type, Scalar::Kind::signedInteger); }
const Scalar& unsignedOf(const Scalar& type) { return integerLike(type, Scalar::Kind::unsignedInteger); }

}  // namespace clgate
