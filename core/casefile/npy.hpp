// NumPy's .npy files, in versions 1 to 3. Bad ones are thrown as std::invalid_argument.
#pragma once

#include <cstdint>
#include <istream>
#include <string>
#include <vector>

namespace clgate::casefile {

// A number or a run of bytes in an array's item. A complex number is two, and a struct has many.
struct NpyField {
  // NumPy's letter: i, u, f, or V for bytes.
  char kind = 'V';
  size_t bytes = 0;
  bool bigEndian = false;
};

struct NpyHeader {
  std::vector<NpyField> fields;
  std::vector<uint64_t> shape;
  bool fortranOrder = false;
  uint64_t itemBytes = 0;
  uint64_t dataBytes = 0;
};

// Leaves the stream at the data, which is checked to fill the rest of it.
NpyHeader readNpyHeader(std::istream& stream);

// The items that follow the header, little-endian and in C order.
std::string readNpyData(std::istream& stream, const NpyHeader& header);

// What goes before little-endian values in C order. `kind` is as in NpyField.
std::string npyHeader(char kind, size_t valueBytes, const std::vector<uint64_t>& shape);

}  // namespace clgate::casefile
