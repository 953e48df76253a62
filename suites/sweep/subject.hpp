// What a sweep is about: one function or conversion, for one type.
#pragma once

#include "fixtures/tables/elementwise.hpp"

namespace clgate::sweep_cases {

// A ticket names one call: its high bits are a range of the first operand, and its low bits a position.
struct Tickets {
  int rangeBits;
  int positionBits;
  // A sweep takes the first 2^takenBits positions of each range.
  int takenBits;

  uint32_t ranges() const { return 1U << rangeBits; }
  uint32_t positions() const { return 1U << takenBits; }
  uint64_t count() const { return uint64_t{ranges()} * positions(); }
  uint32_t at(uint32_t range, uint32_t position) const { return range << positionBits | position; }
  uint32_t rangeOf(uint32_t ticket) const { return ticket >> positionBits; }
};

// All values of a type of 16 or 32 bits, or all pairs of halves. A range is a sign and an exponent.
inline Tickets allTickets(const Scalar& type, size_t operands) {
  if (type != kHalf) return {9, 23, 23};
  return operands == 1 ? Tickets{6, 10, 10} : Tickets{6, 26, 26};
}

// Of a function whose results need not be the same on every driver.
struct Tolerance {
  // Empty where the specification gives none.
  std::optional<double> ulps;
  // By MPFR; empty where the implementation defines the results.
  std::function<std::optional<double>(const Tuple& in, const Tuple& out)> errorOf;
};

// On the running case's device.
struct Subject {
  // With scalar forms alone.
  Elementwise calls;
  // A call whose score is above it is doubtful.
  float limit = 0;
  std::optional<Tolerance> tolerance;
  // The fields of its Rules after the first three, as OpenCL C.
  std::string rules;
  // OpenCL C for the score of a call that screened() leaves open; empty where it leaves none.
  std::optional<std::string> score;

  size_t results() const { return calls.forms.size() * calls.outputs.size(); }
};

// The sweeps of one kind and type, which can share a program.
struct Family {
  // Such as "functions_float".
  std::string name;
  Scalar type;
  // OpenCL C that defines Rules, operands_of() and screened().
  std::function<std::string()> screen;
};

// Every worker lists them all as it starts, so the subject waits in a function.
struct Sweep {
  // Such as "sin/float".
  std::string name;
  Family family;
  Tickets tickets;
  // Of its types.
  std::vector<std::string> needs;
  std::function<Subject()> subject;
};

std::vector<Sweep> functionSweeps();
std::vector<Sweep> conversionSweeps();

// These files of kernels/sweep/, each without its ".h".
std::string filesText(const std::vector<std::string>& files);
// "#define name value", as a line.
std::string macro(const std::string& name, const auto& value) {
  return fmt::format("#define {} {}\n", name, value);
}
inline std::string macro(const std::string& name, bool isSet) { return macro(name, isSet ? 1 : 0); }

// For sweeps of one family. kernels/sweep/stages.h says what a staged program is.
std::string programText(const std::vector<const Sweep*>& sweeps, bool isStaged);

// Most cards for graphics have doubles at a 32nd of their speed, or less.
bool hasQuickDoubles();

// The constants and tables of our own routines, as pairs of `real`.
const std::string& constantsText(const Scalar& real);

}  // namespace clgate::sweep_cases
