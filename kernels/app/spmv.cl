// y = A * x for a matrix in compressed rows. Four items share a row, and a group has 32 items.
// variant: -DFP64=0
// variant: -DFP64=1
#include "../real.h"

#define LANES 4

kernel void spmv(global real* y, global const uint* row_starts, global const uint* columns,
                 global const real* entries, global const real* x, uint rows) {
  local real partial[32];
  uint me = get_local_id(0), lane = me % LANES, row = get_global_id(0) / LANES;
  real sum = 0;
  if (row < rows) {
    for (uint at = row_starts[row] + lane; at < row_starts[row + 1]; at += LANES)
      sum += entries[at] * x[columns[at]];
  }
  partial[me] = sum;
  for (uint reach = LANES / 2; reach > 0; reach /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lane < reach) partial[me] += partial[me + reach];
  }
  if (lane == 0 && row < rows) y[row] = partial[me];
}
