// c = a * b, by tiles in local memory. The sizes need not be multiples of the tile's.
// variant: -DFP64=0
// variant: -DFP64=1
#include "../real.h"

#define TILE 8

kernel void matmul(global real* restrict c, global const real* restrict a, global const real* restrict b,
                   uint rows, uint inner, uint columns) {
  local real a_tile[TILE][TILE];
  local real b_tile[TILE][TILE + 1];
  uint x = get_local_id(0), y = get_local_id(1);
  uint column = get_global_id(0), row = get_global_id(1);
  real sum = 0;
  for (uint start = 0; start < inner; start += TILE) {
    a_tile[y][x] = row < rows && start + x < inner ? a[row * inner + start + x] : 0;
    b_tile[y][x] = column < columns && start + y < inner ? b[(start + y) * columns + column] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint k = 0; k < TILE; ++k) sum += a_tile[y][k] * b_tile[k][x];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (row < rows && column < columns) c[row * columns + column] = sum;
}
