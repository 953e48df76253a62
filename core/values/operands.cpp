#include "core/values/operands.hpp"

#include <cmath>
#include <numbers>
#include <random>

namespace clgate {
namespace {

// With three or four arguments, every combination of only this many of each one's edges is tried.
constexpr size_t kEdgesOfTriples = 8;
constexpr size_t kEdgesOfQuadruples = 4;

std::vector<Bits> integerEdges(const Scalar& type) {
  const Wide top = type.topBit();
  const Wide half = Wide{1} << (type.bits / 2);
  const Wide alternating = 0x5555555555555555;
  std::vector<Bits> edges;
  for (const Wide value : std::initializer_list<Wide>{0, 1, -1, top, top - 1, 2, half, half - 1, top + 1,
                                                      top - 2, -2, 3, half + 1, -half, type.bits - 1,
                                                      type.bits, top / 2, alternating, ~alternating}) {
    edges.push_back(type.wrapped(value));
  }
  return edges;
}

std::vector<Bits> realEdges(const Scalar& type) {
  const Bits infinity = type.infinity();
  const Bits leastNormal = type.leastNormal();
  const Bits one = type.nearest(1);
  const Bits half = type.nearest(0.5);
  // From here on, every number is whole.
  const Bits whole = type.nearest(std::ldexp(1, type.precision - 1));
  const Bits sign = type.topBit();
  std::vector<Bits> edges{0, one, infinity, type.nearest(NAN), sign, one | sign, infinity - 1, 1};
  for (const Bits negative : {infinity, infinity - 1, Bits{1}}) edges.push_back(negative | sign);
  for (const Bits magnitude :
       {half, type.nearest(1.5), type.nearest(2), type.nearest(2.5), type.nearest(3), leastNormal,
        leastNormal - 1, half - 1, one - 1, one + 1, whole - 1, whole + 1, type.nearest(std::numbers::pi / 2),
        type.nearest(std::ldexp(1.25, type.maxExponent() / 2 + 7))}) {
    edges.insert(edges.end(), {magnitude, magnitude | sign});
  }
  return edges;
}

// Reals from 2^-8 to 2^8; integers of any length, with either sign.
Bits modestValue(const Scalar& type, std::mt19937_64& engine) {
  const Bits random = engine() & type.mask();
  if (!type.isReal()) return type.wrapped(type.integer(random) >> (engine() % type.bits));
  const Bits exponent = type.maxExponent() - 8 + engine() % 16;
  return (random & (type.topBit() | (type.leastNormal() - 1))) | exponent * type.leastNormal();
}

}  // namespace

std::vector<Bits> edgeValues(const Scalar& type) {
  return type.isReal() ? realEdges(type) : integerEdges(type);
}

std::vector<Bits> sampledValues(const Scalar& type, size_t count, uint64_t seed) {
  std::mt19937_64 engine(seed);
  std::vector<Bits> values(count);
  for (size_t i = 0; i < count; ++i)
    values[i] = i % 2 == 0 ? type.quieted(engine() & type.mask()) : modestValue(type, engine);
  return values;
}

std::vector<Bits> ordinaryValues(const Scalar& type, size_t count, uint64_t seed) {
  std::mt19937_64 engine(seed);
  std::vector<Bits> values(count);
  for (Bits& value : values) {
    value = engine() & type.mask();
    // An exponent whose two highest bits differ is neither the lowest nor the highest.
    const Bits highest = type.topBit() >> 1;
    if (type.isReal()) value = (value & highest) != 0 ? value & ~(highest >> 1) : value | (highest >> 1);
  }
  return values;
}

std::vector<Tuple> operandsFor(const std::vector<Scalar>& types, size_t samples) {
  std::vector<Tuple> tuples(1);
  for (size_t column = 0; column < types.size(); ++column) {
    auto edges = edgeValues(types[column]);
    if (types.size() > 2) edges.resize(types.size() == 3 ? kEdgesOfTriples : kEdgesOfQuadruples);
    std::vector<Tuple> crossed;
    for (const Tuple& start : tuples) {
      for (const Bits edge : edges) crossed.emplace_back(start)[column] = edge;
    }
    tuples = std::move(crossed);
  }
  const size_t firstSample = tuples.size();
  tuples.resize(firstSample + samples);
  for (size_t column = 0; column < types.size(); ++column) {
    const auto values = sampledValues(types[column], samples, column + 1);
    for (size_t i = 0; i < samples; ++i) tuples[firstSample + i][column] = values[i];
  }
  return tuples;
}

}  // namespace clgate
