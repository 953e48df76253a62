// The counter-based generator Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011).
kernel void philox(global uint4* out, global const uint4* counters, global const uint2* keys) {
  const uint2 multipliers = (uint2)(0xD2511F53, 0xCD9E8D57);
  uint4 words = counters[get_global_id(0)];
  uint2 key = keys[get_global_id(0)];
  for (int turn = 0; turn < 10; ++turn) {
    uint2 high = mul_hi(words.even, multipliers), low = words.even * multipliers;
    words.even = high.yx ^ words.odd ^ key;
    words.odd = low.yx;
    key += (uint2)(0x9E3779B9, 0xBB67AE85);
  }
  out[get_global_id(0)] = words;
}
