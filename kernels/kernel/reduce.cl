// One sum for each work-group, whose size is a power of two.
// variant: -DFP64=0
// variant: -DFP64=1
#include "../real.h"

kernel void reduce(global real* sums, global const real* in, local real* partial) {
  uint me = get_local_id(0);
  partial[me] = in[get_global_id(0)];
  for (uint stride = get_local_size(0) / 2; stride > 0; stride /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me < stride) partial[me] += partial[me + stride];
  }
  if (me == 0) sums[get_group_id(0)] = partial[0];
}
