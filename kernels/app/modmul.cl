// The Montgomery product a * b / 2^256 modulo an odd m, for a and b below m. The lowest limb comes first.
// variant: -DBITS=32
// variant: -DBITS=64
#define LIMBS (256 / BITS)

// multiply_add gives the low limb of a * b + c + carry, and leaves the high one in carry.
#if BITS == 32
typedef uint limb;

limb multiply_add(limb a, limb b, limb c, limb* carry) {
  ulong wide = (ulong)a * b + c + *carry;
  *carry = wide >> 32;
  return wide;
}
#else
typedef ulong limb;

limb multiply_add(limb a, limb b, limb c, limb* carry) {
  limb low = a * b + c;
  limb high = mul_hi(a, b) + (low < c);
  low += *carry;
  *carry = high + (low < *carry);
  return low;
}
#endif

// sum += factor * number, where sum has two limbs more.
void add_multiple(limb* sum, global const limb* number, limb factor) {
  limb carry = 0;
  for (int i = 0; i < LIMBS; ++i) sum[i] = multiply_add(number[i], factor, sum[i], &carry);
  sum[LIMBS] += carry;
  sum[LIMBS + 1] += sum[LIMBS] < carry;
}

kernel void modmul(global limb* out, global const limb* a, global const limb* b, global const limb* m) {
  size_t first = get_global_id(0) * LIMBS;
  // Newton's iteration doubles the number of right bits, from three.
  limb inverse = m[first];
  for (int i = 0; i < 5; ++i) inverse *= 2 - m[first] * inverse;

  limb sum[LIMBS + 2] = {0};
  for (int i = 0; i < LIMBS; ++i) {
    add_multiple(sum, a + first, b[first + i]);
    add_multiple(sum, m + first, -inverse * sum[0]);
    for (int j = 0; j <= LIMBS; ++j) sum[j] = sum[j + 1];
    sum[LIMBS + 1] = 0;
  }

  limb reduced[LIMBS], borrow = 0;
  for (int i = 0; i < LIMBS; ++i) {
    limb difference = sum[i] - m[first + i];
    reduced[i] = difference - borrow;
    borrow = sum[i] < m[first + i] || difference < borrow;
  }
  for (int i = 0; i < LIMBS; ++i) out[first + i] = borrow > sum[LIMBS] ? sum[i] : reduced[i];
}
