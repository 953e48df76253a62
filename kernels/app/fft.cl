// A radix-2 transform of 128 complex points for each group of 64 items, in place in local memory.
// variant: -DFP64=0
// variant: -DFP64=1
#include "../real.h"
#include "real_vectors.h"

#define STAGES 7
#define POINTS (1u << STAGES)

uint bits_reversed(uint index) {
  uint reversed = 0;
  for (uint bit = 0; bit < STAGES; ++bit) reversed |= (index >> bit & 1) << (STAGES - 1 - bit);
  return reversed;
}

real2 complex_product(real2 a, real2 b) { return (real2)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }

kernel void fft(global real2* data) {
  local real2 points[POINTS];
  uint me = get_local_id(0);
  data += get_group_id(0) * POINTS;
  for (uint i = me; i < POINTS; i += POINTS / 2) points[bits_reversed(i)] = data[i];
  real half_turns = -1;
  for (uint span = 1; span <= get_local_size(0); span *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    uint phase = me & (span - 1);
    uint low = 2 * (me - phase) + phase;
    real2 twiddle = (real2)(cospi(half_turns * phase), sinpi(half_turns * phase));
    real2 even = points[low];
    real2 odd = complex_product(points[low + span], twiddle);
    points[low] = even + odd;
    points[low + span] = even - odd;
    half_turns *= 0.5f;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint i = me; i < POINTS; i += POINTS / 2) data[i] = points[i];
}
