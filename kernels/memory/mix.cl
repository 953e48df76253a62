// Offsets come as two words, as a device need not have 64-bit integers.
size_t joined(uint2 words) { return ((size_t)words.y << 16 << 16) + words.x; }

kernel void mix_bytes(global uchar* to, global const uchar* from, uint2 toOffset, uint2 fromOffset,
                      uint count) {
  const size_t i = get_global_id(0);
  if (i >= count) return;
  global uchar* target = to + joined(toOffset) + i;
  *target = (uchar)(*target * 3 + from[joined(fromOffset) + i]);
}
