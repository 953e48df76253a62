// Compares an output with its reference.
#pragma once

#include "core/casefile/types.hpp"
#include "core/values/failure_size.hpp"

namespace clgate::casefile {

// A value is right where it is within any of these. NaN matches every NaN and nothing else, an infinity only
// itself, and 0 matches -0.
struct Tolerance {
  double ulp = 0;
  double absolute = 0;
  double relative = 0;
};

struct Comparison {
  Type type;
  Tolerance tolerance;

  // "float4 2 0 1e-06", and back.
  std::string text() const;
  static Comparison parse(const std::string& text);

  bool agrees(Bits actual, Bits expected) const;

  // Turns a reference into what its output holds before the launch: values that would all be wrong.
  Bytes poisonFor(Bytes expected) const;

  Difference difference(const Bytes& actual, const Bytes& expected) const;
};

}  // namespace clgate::casefile
