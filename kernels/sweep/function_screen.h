// Makes one call of a math function, and scores it against our own routine.
HELPER real real_of(Bits value) {
#if DIGITS == 11
  return (float)AS(T, value);
#else
  return AS(T, value);
#endif
}

// Zeros, infinities and NaNs have rules of their own, as have subnormals where they may be flushed.
HELPER bool is_ordinary(Bits value) {
  return magnitude_bits(value) >= (FLUSHES ? LEAST_NORMAL : 1) && magnitude_bits(value) < INFINITE;
}

// Any larger error ranks higher, so that a zero of the wrong sign hides none.
#define BARELY_WRONG (LIMIT * 1.0001f)

// "Relative Error as ULPs", as fixtures/reference/math/accuracy.cpp has it.
HELPER float score_of(T result, Exact exact) {
  const Bits bits = AS(Bits, result);
  const real is = real_of(bits);
  const real high = exact.value.high;
  if (!(magnitude(high) < INFINITY)) {
    if (!OVERFLOWS) return UNSCREENED;
    return is == high || (is_nan(bits) && high != high) ? 0 : PLAINLY_WRONG;
  }
  if (is_nan(bits)) return PLAINLY_WRONG;
  const bool has_its_sign = is_negative(is) == is_negative(high);
  if (high == 0) return is != 0 ? PLAINLY_WRONG : has_its_sign ? 0 : BARELY_WRONG;

  // A power of two has the smaller gap of the numbers below it.
  const bool is_power = magnitude(significand_of(high)) == 1 && signed_like(exact.value, high).low <= 0;
  const int exponent = exponent_of(high) + exact.exponent - (is_power ? 1 : 0);
  if (!OVERFLOWS && exponent >= MOST_EXPONENT) return UNSCREENED;
  const bool is_infinite = magnitude_bits(bits) == INFINITE;
  if (is_infinite && has_its_sign && exponent > MOST_EXPONENT) return 0;
  if (FLUSHES && is == 0 && exponent <= LEAST_EXPONENT) return UNSCREENED;

  const int unit = clamp(exponent, LEAST_EXPONENT, MOST_EXPONENT) - FRACTION_BITS;
  const Wide wanted = doubled(exact.value, exact.exponent - unit);
  const real got = is_infinite ? shifted(is < 0 ? -1 : 1, MOST_EXPONENT + 1 - unit) : shifted(is, -unit);
  real error = magnitude(got - wanted.high);
  if (PAIRED && error < 1e9f) error = magnitude((got - wanted.high) - wanted.low);
  const float score = error < 1e29f ? (float)error : 1e29f;
  if (!IS_ROUNDED) return score;
  const bool is_wrong = error > 0.5f || (error == 0.5f && (bits & 1) != 0) || !has_its_sign;
  return is_wrong && score < BARELY_WRONG ? BARELY_WRONG : score;
}

HELPER float worse(float one, float other) { return one > other ? one : other; }
HELPER float wrong_unless(bool is_right) { return is_right ? 0 : PLAINLY_WRONG; }

HELPER Exact own_nextafter(Bits a, real x, real y) {
  return just(real_of(x == y ? a : (x < y) == (x > 0) ? a + 1 : a - 1));
}

// The payload of a NaN is not specified.
HELPER ulong without_payload(ulong result, bool is_real) { return is_real && is_nan(result) ? ~0UL : result; }

HELPER uint hashed(uint hash, ulong result) {
  if (DIGITS == 53) hash = mixed(hash ^ (uint)(result >> 32));
  return mixed(hash ^ (uint)result);
}

HELPER Trial try_ticket(uint ticket) {
  const Bits a_bits = first_operand(ticket);
  const T a = AS(T, a_bits);
  const real x = real_of(a_bits);
  Trial trial = {a_bits, 0, 0, 0, UNSCREENED, ticket, 0, 0};
  bool is_screened = is_ordinary(a_bits);
#if TAKES_WHOLE_NUMBER
  const int b = whole_operand(ticket);
  const real y = b;
  trial.b = as_uint(b);
  is_screened = is_screened && b != 0;
#elif OPERANDS == 2
  const Bits b_bits = second_operand(ticket, a_bits);
  const T b = AS(T, b_bits);
  const real y = real_of(b_bits);
  trial.b = b_bits;
  is_screened = is_screened && is_ordinary(b_bits);
#endif
  Returned r;
  // This shows a function that stores nothing.
  Stored s = 77;
  STATEMENT
  trial.r = AS(ReturnedBits, r);
  trial.hash = hashed(ticket * 0x2545f491U, without_payload(trial.r, RETURNS_REAL));
#if RESULTS == 2
  trial.s = AS(StoredBits, s);
  trial.hash = hashed(trial.hash, without_payload(trial.s, STORES_REAL));
#endif
  if (is_screened) trial.score = SCORE;
  if (KEEPS_NAN && is_nan(a_bits))
    trial.score = wrong_unless(is_nan(trial.r) && (RESULTS == 1 || !STORES_REAL || is_nan(trial.s)));
  return trial;
}
