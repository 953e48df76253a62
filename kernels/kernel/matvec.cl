// A matrix times a vector in constant memory.
// variant: -DFP64=0
// variant: -DFP64=1
#include "../real.h"

kernel void matvec(global real* out, global const real* matrix, constant real* vector, uint columns) {
  size_t row = get_global_id(0);
  real sum = 0;
  for (uint column = 0; column < columns; ++column) sum += matrix[row * columns + column] * vector[column];
  out[row] = sum;
}
