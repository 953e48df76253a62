#include "core/values/scalar.hpp"

#include <CL/cl_half.h>
#include <fmt/format.h>

#include <cmath>

namespace clgate {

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

long double Scalar::valueOf(Bits value) const {
  if (!isReal()) return static_cast<long double>(integer(value));
  return std::copysign(real(value), (value & topBit()) != 0 ? -1.0 : 1.0);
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

std::string Scalar::shown(Bits value) const {
  if (!isReal()) return fmt::format("{}", integer(value));
  const double number = real(value);
  if (number == 0 || !std::isfinite(number)) return fmt::format("{}", number);
  return fmt::format("{:a} ({:.{}g})", number, number, bits == 64 ? 17 : 9);
}

}  // namespace clgate
