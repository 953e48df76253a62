// The softened pull of all bodies on each, by tiles. A body is its position, and its mass in w.
// variant: -DFP64=0
// variant: -DFP64=1
#include "../real.h"
#include "real_vectors.h"

real4 pull(real4 on, real4 from, real softening) {
  real4 apart = (real4)(from.xyz - on.xyz, 0);
  real closeness = rsqrt(apart.x * apart.x + apart.y * apart.y + apart.z * apart.z + softening);
  return apart * (from.w * closeness * closeness * closeness);
}

kernel void nbody(global real4* accelerations, global const real4* bodies, local real4* tile,
                  real softening) {
  uint me = get_local_id(0), size = get_local_size(0);
  real4 mine = bodies[get_global_id(0)], sum = 0;
  for (uint start = 0; start < get_global_size(0); start += size) {
    tile[me] = bodies[start + me];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = 0; i < size; ++i) sum += pull(mine, tile[i], softening);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  accelerations[get_global_id(0)] = sum;
}
