#include "core/casefile/comparison.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numeric>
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

// The usual poison is a tiny real, which a norm or a tolerance around 0 would let pass.
Bits poisonUnlike(Bits expected, const Comparison& comparison) {
  const Scalar& scalar = comparison.type.scalar;
  const Bits used = scalar.mask() & comparison.type.usedBits;
  const Bits usual = ~Bits{0} / 0xff * kPoison & used;
  const bool isLostInNorm =
      comparison.tolerance.norm > 0 && scalar.isReal() && !std::isnan(scalar.real(expected));
  if (!comparison.agrees(usual, expected) && !isLostInNorm) return usual;
  return scalar.isReal() ? used : expected ^ (used / 2 + 1);
}

std::string shownValue(Bits value, const Scalar& scalar) {
  if (!scalar.isReal()) return scalar.shown(value);
  const double real = scalar.real(value);
  return scalar.bits == 64 ? fmt::format("{}", real) : fmt::format("{}", static_cast<float>(real));
}

// What a program prints may be private, so it is not quoted.
Difference differenceOfTexts(const Bytes& actual, const Bytes& expected) {
  const auto end = std::ranges::mismatch(actual, expected).in1;
  return {fmt::format("it differs from line {} on", std::count(actual.begin(), end, '\n') + 1),
          {.wrong = 1, .total = 1}};
}

// As a share of the reference's norm. Infinite where a NaN or an infinity is out of place.
double normOfError(const Bytes& actual, const Bytes& expected, const Type& type) {
  long double errors = 0;
  long double references = 0;
  for (size_t nth = 0; nth < actual.size() / type.bytes() * type.width; ++nth) {
    const long double got = type.scalar.valueOf(type.get(actual, nth));
    const long double wanted = type.scalar.valueOf(type.get(expected, nth));
    if (std::isfinite(got) && std::isfinite(wanted)) {
      errors += (got - wanted) * (got - wanted);
      references += wanted * wanted;
    } else if (got != wanted && !(std::isnan(got) && std::isnan(wanted))) {
      return INFINITY;
    }
  }
  return static_cast<double>(std::sqrt(errors / references));
}

Difference differenceInOrder(const Bytes& actual, const Bytes& expected, const Comparison& comparison) {
  const Type& type = comparison.type;
  const Tolerance& tolerance = comparison.tolerance;
  const size_t values = actual.size() / type.bytes() * type.width;
  FailureSize size{.total = values};
  size_t unwritten = 0;
  std::string shown;
  for (size_t nth = 0; nth < values; ++nth) {
    const Bits got = type.get(actual, nth);
    const Bits wanted = type.get(expected, nth);
    if (comparison.agrees(got, wanted)) continue;
    if (got == poisonUnlike(wanted, comparison)) ++unwritten;
    size.addWrong(type.scalar.errorOfBits(got, wanted));
    if (size.wrong > kShownDifferences || comparison.hidesValues) continue;
    shown += fmt::format("; [{}]{} is {}, expected {}", nth / type.width,
                         type.width == 1 ? "" : fmt::format(".s{:x}", nth % type.width),
                         shownValue(got, type.scalar), shownValue(wanted, type.scalar));
  }
  if (size.share() <= tolerance.outliers) return {};
  if (tolerance.norm > 0) {
    const double norm = normOfError(actual, expected, type);
    if (norm <= tolerance.norm) return {};
    shown += fmt::format("; the error's norm is {:.2g} of the reference's", norm);
  }
  // The distance from a wrong 0 is the right value.
  if (comparison.hidesValues) size.error = ErrorSize{.relative = size.error->relative};
  return {fmt::format("{} of {} values wrong{}{}", size.wrong, values,
                      unwritten == size.wrong ? " (never written)" : "", shown),
          size};
}

}  // namespace

std::string Comparison::text() const {
  auto text = fmt::format("{} {} {} {}", type.name, tolerance.ulp, tolerance.absolute, tolerance.relative);
  if (tolerance.isByValue() && !hidesValues) return text;
  return fmt::format("{} {} {} {} {:d}", text, tolerance.norm, tolerance.outliers, tolerance.unorderedRecord,
                     hidesValues);
}

Comparison Comparison::parse(const std::string& text) {
  std::string typeName;
  Tolerance within;
  std::istringstream words(text);
  if (!(words >> typeName >> within.ulp >> within.absolute >> within.relative))
    throw std::invalid_argument("a recorded output's type and tolerance are damaged");
  bool isPrivate = false;
  words >> within.norm >> within.outliers >> within.unorderedRecord >> isPrivate;
  if (typeName == kTextType) return {{kTextType}};
  return {typeName.starts_with("CL_") ? parseImageFormat(typeName) : parseType(typeName), within, isPrivate};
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

Bytes Comparison::ordered(Bytes data) const {
  if (tolerance.unorderedRecord == 0) return data;
  const size_t values = tolerance.unorderedRecord * type.width;
  const size_t bytes = tolerance.unorderedRecord * type.bytes();
  const auto rank = [&](size_t record, size_t nth) {
    const Scalar& scalar = type.scalar;
    const Bits value = type.get(data, record * values + nth);
    if (!scalar.isReal()) return scalar.integer(value);
    return rankAmongReals(scalar.isNan(value) ? scalar.mask() : value, scalar);
  };
  std::vector<size_t> records(data.size() / bytes);
  std::iota(records.begin(), records.end(), 0);
  std::ranges::sort(records, [&](size_t one, size_t other) {
    size_t nth = 0;
    while (nth + 1 < values && rank(one, nth) == rank(other, nth)) ++nth;
    return rank(one, nth) < rank(other, nth);
  });
  Bytes sorted;
  for (const size_t record : records) sorted.append(data, record * bytes, bytes);
  return sorted;
}

Difference Comparison::difference(const Bytes& actual, const Bytes& expected) const {
  if (actual == expected) return {};
  if (type.name == kTextType) return differenceOfTexts(actual, expected);
  if (actual.size() != expected.size())
    throw std::invalid_argument("an output and its reference differ in size");
  if (tolerance.unorderedRecord == 0) return differenceInOrder(actual, expected, *this);
  // Values that have moved a little may sort differently.
  if (differenceInOrder(actual, expected, *this).text.empty()) return {};
  Difference found = differenceInOrder(ordered(actual), ordered(expected), *this);
  if (!found.text.empty()) found.text.insert(0, "once sorted, ");
  return found;
}

}  // namespace clgate::casefile
