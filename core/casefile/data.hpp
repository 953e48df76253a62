// Where an argument's values come from. Files and generators are only described, and are loaded when they are
// needed. Bad input is thrown as std::invalid_argument.
#pragma once

#include <span>
#include <vector>

#include "core/casefile/types.hpp"
#include "core/system/toml_table.hpp"

namespace clgate::casefile {

inline constexpr size_t kMostArgumentMegabytes = 4096;

// `whole` serves an integer type, and `real` the others.
struct Number {
  Wide whole = 0;
  double real = 0;
};

// Throws where the type cannot hold it.
Number numberOf(const TomlItem& item, const Scalar& scalar);
Bits bitsOf(Number number, const Scalar& scalar);

struct Data {
  enum class Origin { none, listed, file, fill, seeded, ramp, borrowed };

  Origin origin = Origin::none;
  // Of elements.
  uint64_t count = 0;
  // As the list or the .npy file has it.
  std::vector<uint64_t> shape;
  // The listed elements, or those that fill.
  Bytes bytes;
  fs::path file;
  // The file may be shorter than `count`, and zeros follow it.
  bool isPadded = false;
  uint64_t seed = 0;
  // A generator's min and max, or its start and step.
  Number first;
  Number second;
  // Host memory that outlives the case.
  std::span<const std::byte> borrowed;

  bool isGiven() const { return origin != Origin::none; }
};

// The elements in an array of this shape, whose last axis runs over whole vectors.
uint64_t elementsIn(const std::vector<uint64_t>& shape, const Type& type);

// Reads no more than a header.
Data describeFile(const fs::path& file, const Type& type);

Bytes load(const Data& data, const Type& type);

// A recorded output. Throws where the file's content does not have the digest that names it.
Bytes loadRecorded(const fs::path& file);

}  // namespace clgate::casefile
