#include "core/casefile/comparison.hpp"

#include <fmt/format.h>

#include <cmath>
#include <sstream>

#include "core/values/host_data.hpp"

namespace clgate::casefile {
namespace {

constexpr size_t kShownDifferences = 4;

// Neighbouring reals get neighbouring numbers.
Wide rankAmongReals(Bits value, const Scalar& scalar) {
  const Wide magnitude = value & ~scalar.topBit();
  return (value & scalar.topBit()) != 0 ? -magnitude : magnitude;
}

// Exact for 64-bit integers.
long double distanceOf(Wide from, Wide to) {
  return static_cast<long double>(static_cast<Bits>(from < to ? to - from : from - to));
}

// The usual poison is a tiny real, which a tolerance around 0 would let pass.
Bits poisonUnlike(Bits expected, const Comparison& comparison) {
  const Scalar& scalar = comparison.type.scalar;
  const Bits used = scalar.mask() & comparison.type.usedBits;
  const Bits usual = ~Bits{0} / 0xff * kPoison & used;
  if (!comparison.agrees(usual, expected)) return usual;
  return scalar.isReal() ? used : expected ^ (used / 2 + 1);
}

std::string shownValue(Bits value, const Scalar& scalar) {
  if (!scalar.isReal()) return scalar.shown(value);
  const double real = scalar.real(value);
  return scalar.bits == 64 ? fmt::format("{}", real) : fmt::format("{}", static_cast<float>(real));
}

}  // namespace

std::string Comparison::text() const {
  return fmt::format("{} {} {} {}", type.name, tolerance.ulp, tolerance.absolute, tolerance.relative);
}

Comparison Comparison::parse(const std::string& text) {
  std::string typeName;
  Tolerance within;
  std::istringstream words(text);
  if (!(words >> typeName >> within.ulp >> within.absolute >> within.relative))
    throw std::invalid_argument("a recorded output's type and tolerance are damaged");
  return {typeName.starts_with("CL_") ? parseImageFormat(typeName) : parseType(typeName), within};
}

bool Comparison::agrees(Bits actual, Bits expected) const {
  if (actual == expected) return true;
  const Scalar& scalar = type.scalar;
  if (!scalar.isReal()) {
    const long double off = distanceOf(scalar.integer(actual), scalar.integer(expected));
    return off <= tolerance.absolute || off <= tolerance.relative * distanceOf(scalar.integer(expected), 0);
  }
  const double got = scalar.real(actual);
  const double wanted = scalar.real(expected);
  if (!std::isfinite(got) || !std::isfinite(wanted)) return std::isnan(got) && std::isnan(wanted);
  const double off = std::abs(got - wanted);
  return off <= tolerance.absolute || off <= tolerance.relative * std::abs(wanted) ||
         distanceOf(rankAmongReals(actual, scalar), rankAmongReals(expected, scalar)) <= tolerance.ulp;
}

Bytes Comparison::poisonFor(Bytes expected) const {
  const size_t values = expected.size() / type.bytes() * type.width;
  for (size_t nth = 0; nth < values; ++nth)
    type.set(expected, nth, poisonUnlike(type.get(expected, nth), *this));
  return expected;
}

Difference Comparison::difference(const Bytes& actual, const Bytes& expected) const {
  if (actual.size() != expected.size())
    throw std::invalid_argument("an output and its reference differ in size");
  if (actual == expected) return {};
  const size_t values = actual.size() / type.bytes() * type.width;
  FailureSize size{.total = values};
  size_t unwritten = 0;
  std::string shown;
  for (size_t nth = 0; nth < values; ++nth) {
    const Bits got = type.get(actual, nth);
    const Bits wanted = type.get(expected, nth);
    if (agrees(got, wanted)) continue;
    if (got == poisonUnlike(wanted, *this)) ++unwritten;
    size.addWrong(type.scalar.errorOfBits(got, wanted));
    if (size.wrong > kShownDifferences) continue;
    shown += fmt::format("; [{}]{} is {}, expected {}", nth / type.width,
                         type.width == 1 ? "" : fmt::format(".s{:x}", nth % type.width),
                         shownValue(got, type.scalar), shownValue(wanted, type.scalar));
  }
  if (size.wrong == 0) return {};
  return {fmt::format("{} of {} values wrong{}{}", size.wrong, values,
                      unwritten == size.wrong ? " (never written)" : "", shown),
          size};
}

}  // namespace clgate::casefile
