// Kernels for the vector load and store functions, and their checks.
#pragma once

#include "fixtures/tables/kernel_table.hpp"

namespace clgate {

// A family of functions, which is called at each width, in each address space and, where it rounds, in each
// rounding mode.
struct Transfer {
  // Such as "vload" or "vstorea_half".
  std::string function;
  Scalar value;
  // What memory holds: the value's type, or half.
  Scalar element;
  bool stores = false;
  // Addresses are multiples of the vector's size, and three lanes take the room of four.
  bool aligned = false;
  // The pointer is a generic one, whose address space is chosen at run time.
  bool generic = false;

  bool converts() const { return !(value == element); }
};

TableKernel transferKernel(std::string name, const Transfer& transfer);

}  // namespace clgate
