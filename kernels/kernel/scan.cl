// An inclusive prefix sum within each work-group.
// variant: -DFP64=0
// variant: -DFP64=1
#include "../real.h"

kernel void scan(global real* data, local real* sums) {
  uint me = get_local_id(0);
  sums[me] = data[get_global_id(0)];
  for (uint reach = 1; reach < get_local_size(0); reach *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    real earlier = me >= reach ? sums[me - reach] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    sums[me] += earlier;
  }
  data[get_global_id(0)] = sums[me];
}
