// The kernels of random command graphs. Each changes `count` bytes of `to`, and leaves the others alone.

#define PARAMETERS(space) \
  global uchar *to, space const uchar *from, uint toOffset, uint fromOffset, uint count, uint addend

// Past `count` for the work-items before the range too, as it wraps around.
uint place(uint toOffset) {
  return (uint)(get_global_id(1) * get_global_size(0) + get_global_id(0)) - toOffset;
}

kernel void mix_in(PARAMETERS(global)) {
  const uint i = place(toOffset);
  if (i < count) to[toOffset + i] = (uchar)(to[toOffset + i] * 3 + from[fromOffset + i] + addend);
}

kernel void put(PARAMETERS(global)) {
  const uint i = place(toOffset);
  if (i < count) to[toOffset + i] = (uchar)(from[fromOffset + i] + addend);
}

kernel void from_constant(PARAMETERS(constant)) {
  const uint i = place(toOffset);
  if (i < count) to[toOffset + i] = (uchar)(to[toOffset + i] * 3 + from[fromOffset + i] + addend);
}

// Each of 16 work-items fetches for its neighbour, through the last bytes of `tile`.
kernel void through_local(PARAMETERS(global), local uchar* tile, uint tileBytes) {
  const uint i = place(toOffset);
  const uint me = get_local_id(0);
  const uint neighbours = i - me + (me ^ 1);
  tile[tileBytes - 1 - (me ^ 1)] = neighbours < count ? from[fromOffset + neighbours] : 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (i < count) to[toOffset + i] = (uchar)(to[toOffset + i] * 3 + tile[tileBytes - 1 - me] + addend);
}

// One work-item, which touches memory only after a while.
kernel void slow(PARAMETERS(global), uint rounds) {
  uint value = 1;
  for (uint round = 0; round < rounds; ++round) {
    value = (value ^ (value >> 7)) * 69069u + round;
    value = (value ^ (value >> 7)) * 69069u + round;
    value = (value ^ (value >> 7)) * 69069u + round;
    value = (value ^ (value >> 7)) * 69069u + round;
  }
  for (uint i = 0; i < count; ++i)
    to[toOffset + i] = (uchar)(to[toOffset + i] * 3 + from[fromOffset + i] + addend + value);
}
