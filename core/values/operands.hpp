// Values for built-in functions: edges first, then seeded samples that are the same on every machine.
#pragma once

#include <span>
#include <vector>

#include "core/values/scalar.hpp"

namespace clgate {

// The arguments, or the results, of one call on scalars.
using Tuple = std::array<Bits, 4>;

// The most telling come first. Integers: 0, 1, -1, the limits, their neighbours, and powers of two with
// theirs. Reals, with both signs: zero, one, infinity, NaN, the limits, subnormals, ties, and huge whole
// numbers.
std::vector<Bits> edgeValues(const Scalar& type);

// Half are random bits. The rest have small magnitudes, where most functions have finite results.
std::vector<Bits> sampledValues(const Scalar& type, size_t count, uint64_t seed);

// Random bits that every device moves unchanged: reals are normal numbers.
std::vector<Bits> ordinaryValues(const Scalar& type, size_t count, uint64_t seed);

// Combinations of the types' edge values (all of them for one or two types), and then samples.
std::vector<Tuple> operandsFor(const std::vector<Scalar>& types, size_t samples);

// A buffer's bytes from values of `type`, and one value from a buffer's bytes.
std::vector<std::byte> packed(const Scalar& type, const std::vector<Bits>& values);
Bits unpacked(const Scalar& type, std::span<const std::byte> bytes, size_t index);

}  // namespace clgate
