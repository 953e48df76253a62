// One kernel for each kind of argument. Every kernel gives 3 * i + 1 for work-item i.
// variant: -DFP64=0
// variant: -DFP64=1
#include "../real.h"

kernel void buffer_argument(global real* out, global const real* slope, constant real* start) {
  out[get_global_id(0)] = slope[get_global_id(0)] + start[0];
}

// The narrow arguments make the driver align the wide ones.
kernel void scalar_argument(global real* out, char one, real slope, short minus_two, real two) {
  out[get_global_id(0)] = slope * (uint)get_global_id(0) + one + minus_two + two;
}

kernel void local_argument(global real* out, local uchar* ones, local real* slopes) {
  uint me = get_local_id(0), opposite = get_local_size(0) - 1 - me;
  ones[opposite] = 1;
  slopes[opposite] = 3 * ((uint)get_global_id(0) - me + opposite);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = slopes[me] + ones[me];
}
