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
  // The output as a whole is right too where the Euclidean norm of its error is within this share of the
  // reference's, or where no more than this share of its values are wrong.
  double norm = 0;
  double outliers = 0;
  // Where it is not 0, the output is made of records of that many elements, which may come in any order.
  size_t unorderedRecord = 0;

  // Whether each value is judged by itself.
  bool isByValue() const { return norm == 0 && outliers == 0 && unorderedRecord == 0; }
};

struct Comparison {
  Type type;
  Tolerance tolerance;
  // A difference then says how many values are wrong, and nothing of what they are.
  bool hidesValues = false;

  // "float4 2 0 1e-06", and back.
  std::string text() const;
  static Comparison parse(const std::string& text);

  bool agrees(Bits actual, Bits expected) const;

  // Turns a reference into what its output holds before the launch: values that would all be wrong.
  Bytes poisonFor(Bytes expected) const;

  // The records in ascending order, where their order is free. Otherwise the data as it is.
  Bytes ordered(Bytes data) const;

  Difference difference(const Bytes& actual, const Bytes& expected) const;
};

}  // namespace clgate::casefile
