// y = a * x + y, over a range that is rounded up past the data.
// variant: -DFP64=0
// variant: -DFP64=1
#include "../real.h"

kernel void axpy(global real* y, global const real* x, real a, uint count) {
  size_t i = get_global_id(0);
  if (i < count) y[i] = a * x[i] + y[i];
}
