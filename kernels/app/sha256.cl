// SHA-256 (FIPS 180-4) of one message for each item, through a private block of bytes.
constant uint round_constants[64] = {
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
    0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
    0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
    0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
    0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
    0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
    0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
    0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2};

typedef struct {
  uint state[8];
  uchar block[64];
  uint length;
} Hash;

uint rotate_right(uint x, uint by) { return rotate(x, 32 - by); }

void compress(uint* state, const uchar* block) {
  uint w[16], v[8];
  // Unrolled, these loads and the rounds take drivers a second to compile.
#pragma unroll 1
  for (int i = 0; i < 16; ++i, block += 4)
    w[i] = (uint)block[0] << 24 | (uint)block[1] << 16 | (uint)block[2] << 8 | block[3];
  for (int i = 0; i < 8; ++i) v[i] = state[i];
#pragma unroll 1
  for (int t = 0; t < 64; ++t) {
    if (t >= 16) {
      uint x = w[(t - 15) & 15], y = w[(t - 2) & 15];
      w[t & 15] += (rotate_right(x, 7) ^ rotate_right(x, 18) ^ x >> 3) + w[(t - 7) & 15] +
                   (rotate_right(y, 17) ^ rotate_right(y, 19) ^ y >> 10);
    }
    uint a = v[0], e = v[4];
    uint first = v[7] + (rotate_right(e, 6) ^ rotate_right(e, 11) ^ rotate_right(e, 25)) +
                 bitselect(v[6], v[5], e) + round_constants[t] + w[t & 15];
    uint second =
        (rotate_right(a, 2) ^ rotate_right(a, 13) ^ rotate_right(a, 22)) + bitselect(a, v[1], a ^ v[2]);
    for (int i = 7; i > 0; --i) v[i] = v[i - 1];
    v[4] += first;
    v[0] = first + second;
  }
  for (int i = 0; i < 8; ++i) state[i] += v[i];
}

void absorb(Hash* hash, uchar byte) {
  hash->block[hash->length++ % 64] = byte;
  if (hash->length % 64 == 0) compress(hash->state, hash->block);
}

kernel void sha256(global uint* digests, global const uchar* text, global const uint* starts) {
  uint me = get_global_id(0), length = starts[me + 1] - starts[me];
  Hash hash = {
      {0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19}};
  uint padded = (length + 72) / 64 * 64;
  for (uint at = 0; at < padded; ++at) {
    uchar byte = at == length ? 0x80 : 0;
    if (at < length) byte = text[starts[me] + at];
    if (padded - at <= 4) byte = 8 * length >> 8 * (padded - at - 1);
    absorb(&hash, byte);
  }
  for (int i = 0; i < 8; ++i) digests[8 * me + i] = hash.state[i];
}
