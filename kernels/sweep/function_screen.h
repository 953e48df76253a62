// Scores one call of a math function against our own routine.
HELPER bool is_subnormal(Bits value) {
  return magnitude_bits(value) != 0 && magnitude_bits(value) < LEAST_NORMAL;
}

HELPER real real_of(Bits value) {
  // A conversion might flush it.
  if (!PAIRED && is_subnormal(value))
    return (real)(int)magnitude_bits(value) * ((value & SIGN_BIT) != 0 ? -1 : 1) *
           power_of_two(LEAST_EXPONENT - FRACTION_BITS);
#if DIGITS == 11
  return (float)AS(T, value);
#else
  return AS(T, value);
#endif
}

// Zeros, infinities and NaNs have rules of their own, as have subnormals where they may be flushed.
HELPER bool is_ordinary(Bits value, Rules rules) {
  return magnitude_bits(value) >= (rules.flushes ? LEAST_NORMAL : 1) && magnitude_bits(value) < INFINITE;
}

// Any larger error ranks higher, so that a zero of the wrong sign hides none.
#define BARELY_WRONG (rules.limit * 1.0001f)

// "Relative Error as ULPs", as fixtures/reference/math/accuracy.cpp has it.
SHARED float score_of(Bits bits, Exact exact, Rules rules) {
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

  const int unit = clamp(exponent, LEAST_EXPONENT, MOST_EXPONENT) - FRACTION_BITS;
  const Wide wanted = doubled(exact.value, exact.exponent - unit);
  // A result that is right, and subnormal, may be flushed.
  if (rules.flushes && is == 0 && exponent <= LEAST_EXPONENT &&
      magnitude(wanted.high) - rules.limit < LEAST_NORMAL)
    return UNSCREENED;
  const real got = is_infinite ? shifted(is < 0 ? -1 : 1, MOST_EXPONENT + 1 - unit) : shifted(is, -unit);
  real error = magnitude(got - wanted.high);
  if (PAIRED && error < 1e9f) error = magnitude((got - wanted.high) - wanted.low);
  const float score = error < 1e29f ? (float)error : 1e29f;
  if (!rules.is_rounded) return score;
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

// Defines the function that scores one subject's calls.
#define SCORING(name, expression)                                                                 \
  HELPER float name(Trial trial, Rules rules) {                                                   \
    const real x = real_of(trial.a);                                                              \
    const real y = rules.second == WHOLE_SECOND ? (real)as_int((uint)trial.b) : real_of(trial.b); \
    return expression;                                                                            \
  }
#define RETURNS(exact) score_of(trial.r, exact, rules)
#define STORES(exact) score_of(trial.s, exact, rules)
#define RETURNED_INT as_int((uint)trial.r)
#define STORED_INT as_int((uint)trial.s)

SHARED bool awaits_score(Bits a, Bits b, Bits r, Rules rules) {
  if (is_ordinary(a, rules))
    return rules.second == NO_SECOND || rules.second == WHOLE_SECOND || is_ordinary(b, rules);
  // Where a lone operand is flushed, the result is a zero, an infinity, a NaN, or as good as unchanged.
  return !PAIRED && rules.second == NO_SECOND && rules.returns_real && is_subnormal(a) &&
         is_ordinary(r, rules);
}

HELPER Trial screened(uint ticket, ulong2 operands, const ulong* results, Rules rules) {
  const bool stores = rules.results > 1;
  Trial trial = {operands.x, operands.y, results[0], stores ? results[1] : 0, UNSCREENED, ticket, 0, 0};
  trial.hash = hashed(ticket * 0x2545f491U, without_payload(trial.r, rules.returns_real));
  if (stores) trial.hash = hashed(trial.hash, without_payload(trial.s, rules.stores_real));
  if (awaits_score(trial.a, trial.b, trial.r, rules)) trial.score = AWAITS_SCORE;
  if (rules.keeps_nan && (is_nan(trial.a) || (rules.second != WHOLE_SECOND && is_nan(trial.b))))
    trial.score = wrong_unless(is_nan(trial.r) && (!rules.stores_real || is_nan(trial.s)));
  return trial;
}
