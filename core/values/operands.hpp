// Values for built-in functions: edges first, then seeded samples that are the same on every machine.
#pragma once

#include <vector>

#include "core/values/scalar.hpp"

namespace clgate {

// The arguments, or the results, of one call on scalars.
using Tuple = std::array<Bits, 4>;

// What is wrong with the results of one call.
struct WrongResult {
  // The end of "hypot(3, 4) is 6, ...", such as "expected 5".
  std::string text;
  // Such as "sign of zero"; empty for an ordinary error. Each kind has signatures of its own, so that a known
  // fault of one kind covers for no other.
  std::string kind;
  std::optional<ErrorSize> error;
};

// Those that find the most faults come first. Integers: 0, 1, -1, the limits, their neighbours, and powers of
// two with theirs. Reals, with both signs: zero, one, infinity, NaN, the limits, subnormals, ties, and huge
// whole numbers.
std::vector<Bits> edgeValues(const Scalar& type);

// Half are random bits. The rest have small magnitudes, where most functions have finite results.
std::vector<Bits> sampledValues(const Scalar& type, size_t count, uint64_t seed);

// Random bits that every device moves unchanged: reals are normal numbers.
std::vector<Bits> ordinaryValues(const Scalar& type, size_t count, uint64_t seed);

// Combinations of the types' edge values (all of them for one or two types), and then samples.
std::vector<Tuple> operandsFor(const std::vector<Scalar>& types, size_t samples);

}  // namespace clgate
