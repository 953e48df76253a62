// Work with known answers for every compute unit. Groups repeat the work of the first few, so the host can
// follow it, and each adds its number to its results. suites/card/units.cpp has the same steps.
// variant: -DFP64=0
// variant: -DFP64=1
#include "../real.h"

#if FP64
#define bits_of(x) as_ulong(x)
#define between_one_and_two(bits) as_double((ulong)(bits) << 12 >> 12 | as_ulong(1.0))
#define folded(x) ((uint)bits_of(x) ^ (uint)(bits_of(x) >> 32))
#else
#define bits_of(x) as_uint(x)
#define between_one_and_two(bits) as_float((uint)(bits) << 9 >> 9 | as_uint(1.0f))
#define folded(x) bits_of(x)
#endif

#define COUNTERS 16

uint seed_of(uint kinds) {
  return (uint)(get_group_id(0) % kinds * get_local_size(0) + get_local_id(0) + 1) * 0x9e3779b1U;
}
void give(global uint* out, uint result) { out[get_global_id(0)] = result + (uint)get_group_id(0); }

kernel void integers(global uint* out, uint kinds, uint rounds) {
  uint x = seed_of(kinds);
  uint y = ~x;
  for (uint round = 0; round < rounds; ++round) {
    x = x * 0x2545f491U + rotate(y, 7U);
    y = (y + mul_hi(x, 0x85ebca6bU)) ^ x >> (y & 15);
  }
  give(out, x ^ y);
}

kernel void reals(global uint* out, uint kinds, uint rounds) {
  uint sum = seed_of(kinds);
  real x = between_one_and_two(sum);
  real y = between_one_and_two(~sum);
  for (uint round = 0; round < rounds; ++round) {
    const real product = x * y;
    const real total = x + y;
    const real fused = fma(x, total, y);
    sum = sum * 33 + folded(product) + folded(fused);
    y = between_one_and_two(bits_of(total) + sum);
    x = between_one_and_two(bits_of(fused));
  }
  give(out, sum);
}

// Each work-item fills `words` of the tile, and then reads those of another.
kernel void local_memory(global uint* out, uint kinds, uint rounds, local uint* tile, uint words) {
  const uint size = get_local_size(0);
  const uint item = get_local_id(0);
  uint sum = seed_of(kinds);
  for (uint round = 0; round < rounds; ++round) {
    for (uint word = 0; word < words; ++word) tile[word * size + item] = sum * (2 * word + 1) + round;
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint other = (item + 37 * round + 1) % size;
    for (uint word = 0; word < words; ++word) sum = sum * 33 + tile[word * size + other];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  give(out, sum);
}

// `counters` has COUNTERS zeros for each group.
kernel void atomics(global uint* out, uint kinds, uint rounds, volatile global uint* counters) {
  volatile local uint near[COUNTERS];
  volatile global uint* far = counters + COUNTERS * get_group_id(0);
  for (uint i = get_local_id(0); i < COUNTERS; i += get_local_size(0)) near[i] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  uint x = seed_of(kinds);
  for (uint round = 0; round < rounds; ++round) {
    x = x * 0x2545f491U + 1;
    atomic_xor(&near[x >> 28], x);
    atomic_add(&far[x >> 24 & 15], x);
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  uint sum = 0;
  for (uint i = get_local_id(0) % COUNTERS; i < COUNTERS; i += get_local_size(0))
    sum += near[i] + 33 * atomic_or(&far[i], 0);
  give(out, sum);
}
