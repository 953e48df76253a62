// Numbers with more digits than the tested type has: a double, or where PAIRED is set the sum of two reals.
// They rest on addition, multiplication and fma. In a pair, a quotient or a root is corrected by its residue.
#if REAL_IS_DOUBLE
typedef double real;
#define RealBits ulong
#define REAL_FRACTION_BITS 52
#define REAL_BIAS 1023
#define as_real as_double
#else
typedef float real;
#define RealBits uint
#define REAL_FRACTION_BITS 23
#define REAL_BIAS 127
#define as_real as_float
#endif
#define REAL_SIGN ((RealBits)1 << (8 * sizeof(real) - 1))
#define REAL_HIDDEN_BIT ((RealBits)1 << REAL_FRACTION_BITS)

HELPER bool is_negative(real x) { return (AS(RealBits, x) & REAL_SIGN) != 0; }
HELPER real magnitude(real x) { return as_real(AS(RealBits, x) & ~REAL_SIGN); }
HELPER real power_of_two(int exponent) {
  return as_real((RealBits)(exponent + REAL_BIAS) << REAL_FRACTION_BITS);
}
HELPER real limited(real x, real most) { return x > most ? most : x < -most ? -most : x; }

// Exact, unless it overflows or underflows. An unpaired double has room for all that a float needs.
HELPER real shifted(real x, int exponent) {
  const int first = clamp(exponent, 1 - REAL_BIAS, REAL_BIAS);
  x *= power_of_two(first);
  return PAIRED ? x * power_of_two(clamp(exponent - first, 1 - REAL_BIAS, REAL_BIAS)) : x;
}

HELPER int exponent_of(real x) {
  const RealBits bits = AS(RealBits, magnitude(x));
  if (!PAIRED || bits >= REAL_HIDDEN_BIT) return (int)(bits >> REAL_FRACTION_BITS) - REAL_BIAS;
  return 8 * (int)sizeof(real) - (int)clz(bits) - REAL_FRACTION_BITS - REAL_BIAS;
}

// From 1 to 2, with the sign of x.
HELPER real significand_of(real x) { return shifted(x, -exponent_of(x)); }

HELPER real truncated(real x) {
  const int exponent = exponent_of(x);
  if (exponent >= REAL_FRACTION_BITS) return x;
  return as_real(AS(RealBits, x) & (exponent < 0 ? REAL_SIGN : ~((REAL_HIDDEN_BIT - 1) >> exponent)));
}

// For a whole number.
HELPER bool is_odd(real x) { return 2 * truncated(x * 0.5f) != x; }

// For a number below a million.
HELPER real nearest_whole(real x) {
  const real offset = 3 * power_of_two(REAL_FRACTION_BITS - 1);
  return (x + offset) - offset;
}

typedef struct {
  real high;
  real low;
} Wide;

HELPER Wide pair(real high, real low) {
  const Wide made = {high, PAIRED ? low : 0};
  return made;
}

HELPER Wide wide(real x) { return pair(x, 0); }
HELPER Wide negated(Wide x) { return pair(-x.high, -x.low); }
HELPER Wide signed_like(Wide x, real like) { return is_negative(like) ? negated(x) : x; }
HELPER Wide doubled(Wide x, int times) { return pair(shifted(x.high, times), shifted(x.low, times)); }
HELPER Wide halved(Wide x) { return pair(x.high * 0.5f, x.low * 0.5f); }

#if PAIRED
HELPER Wide renormalized(real large, real small) {
  const real high = large + small;
  return pair(high, small - (high - large));
}

HELPER Wide plus(Wide x, Wide y) {
  const real high = x.high + y.high;
  const real of_y = high - x.high;
  return renormalized(high, ((x.high - (high - of_y)) + (y.high - of_y)) + (x.low + y.low));
}

HELPER Wide times(Wide x, Wide y) {
  // No compiler can fuse this product with a later sum.
  const real high = fma(x.high, y.high, (real)0);
  return renormalized(high, fma(x.high, y.low, fma(x.low, y.high, fma(x.high, y.high, -high))));
}

HELPER Wide over(Wide x, Wide y) {
  const real high = x.high / y.high;
  return renormalized(high, (fma(-high, y.high, x.high) + fma(-high, y.low, x.low)) / y.high);
}

HELPER Wide root(Wide x) {
  const real high = sqrt(x.high);
  return high == 0 ? x : renormalized(high, (fma(-high, high, x.high) + x.low) / (2 * high));
}
#else
HELPER Wide plus(Wide x, Wide y) { return wide(x.high + y.high); }
HELPER Wide times(Wide x, Wide y) { return wide(x.high * y.high); }
HELPER Wide over(Wide x, Wide y) { return wide(x.high / y.high); }
HELPER Wide root(Wide x) { return wide(sqrt(x.high)); }
#endif

HELPER Wide minus(Wide x, Wide y) { return plus(x, negated(y)); }

// Of the terms that a series needs for double.
#define TERMS(count) (DIGITS == 53 ? (count) : (3 * (count) + 4) / 5)

// The sum of x^k times the table's entry first + k * step. Only its first `wide_terms` need all digits.
SHARED Wide series(Wide x, constant real* table, int first, int step, int terms, int wide_terms) {
  if (!PAIRED) wide_terms = 0;
  real tail = 0;
  for (int k = terms - 1; k >= wide_terms; --k) tail = fma(tail, x.high, table[2 * (first + k * step)]);
  Wide sum = wide(tail);
  for (int k = wide_terms - 1; k >= 0; --k)
    sum = plus(times(sum, x), pair(table[2 * (first + k * step)], table[2 * (first + k * step) + 1]));
  return sum;
}

// value * 2^exponent: a function's result, which may lie far outside the range of `real`.
typedef struct {
  Wide value;
  int exponent;
} Exact;

HELPER Exact scaled(Wide value, int exponent) {
  const Exact made = {value, exponent};
  return made;
}

HELPER Exact precisely(Wide value) { return scaled(value, 0); }
HELPER Exact just(real value) { return precisely(wide(value)); }
HELPER Exact with_sign_of(Exact x, real like) { return scaled(signed_like(x.value, like), x.exponent); }
HELPER Wide unscaled(Exact x) { return doubled(x.value, x.exponent); }

// So that a tiny value keeps its digits in a product.
SHARED Exact normalized(Exact x) {
  if (!PAIRED || x.value.high == 0) return x;
  const int exponent = exponent_of(x.value.high);
  return scaled(doubled(x.value, -exponent), x.exponent + exponent);
}

HELPER Exact product(Exact x, Wide factor) {
  x = normalized(x);
  return x.value.high == 0 ? x : scaled(times(x.value, factor), x.exponent);
}

HELPER Exact quotient(Exact x, Exact y) {
  x = normalized(x);
  y = normalized(y);
  return scaled(over(x.value, y.value), x.exponent - y.exponent);
}
