// Our own trigonometric functions and their inverses.

// An angle of `quarters` right angles, and at most half of one more or less.
typedef struct {
  Wide rest;
  uint quarters;
} Angle;

// The 64 bits from this offset on.
HELPER ulong window_of_two_over_pi(int offset) {
  const int shift = offset & 63;
  return two_over_pi[offset >> 6] << shift | two_over_pi[(offset >> 6) + 1] >> 1 >> (63 - shift);
}

// Payne and Hanek's reduction: only those bits of 2 / pi count that give neither whole turns nor nothing.
SHARED Angle in_quarters(real x) {
  Angle angle = {wide(x), 0};
  if (x < 0.785f) return angle;
  const ulong digits = digits_of(x);
  const int offset = exponent_of(x) - REAL_FRACTION_BITS + 62;
  const ulong middle = window_of_two_over_pi(offset + 64);
  const ulong carried = mul_hi(digits, window_of_two_over_pi(offset + 128));
  ulong low = digits * middle + carried;
  ulong high = digits * window_of_two_over_pi(offset) + mul_hi(digits, middle) + (low < carried ? 1 : 0);
  angle.quarters = (high + (1UL << 61)) >> 62;
  const ulong flip = (high >> 61 & 1) != 0 ? ~0UL : 0;
  high = (high << 2 | low >> 62) ^ flip;
  low = low << 2 ^ flip;
  Wide fraction = wide(0);
  for (int taken = REAL_FRACTION_BITS; taken <= (DIGITS == 53 ? 156 : 104); taken += REAL_FRACTION_BITS) {
    fraction = plus(fraction, wide((real)(high >> (64 - REAL_FRACTION_BITS)) * power_of_two(-taken)));
    high = high << REAL_FRACTION_BITS | low >> (64 - REAL_FRACTION_BITS);
    low <<= REAL_FRACTION_BITS;
  }
  angle.rest = times(flip != 0 ? negated(fraction) : fraction, halved(PI));
  return angle;
}

// Of x * pi.
HELPER Angle half_turns_in_quarters(real x) {
  x -= 2 * truncated(x * 0.5f);
  const real quarters = nearest_whole(2 * x);
  const Angle angle = {times(wide(x - quarters * 0.5f), PI), (uint)quarters & 3};
  return angle;
}

SHARED Wide sine(Angle angle, uint more_quarters) {
  const uint quarters = angle.quarters + more_quarters;
  const Wide square = negated(times(angle.rest, angle.rest));
  const Wide value = (quarters & 1) != 0
                         ? series(square, inverse_factorials, 0, 2, TERMS(11), 3)
                         : times(angle.rest, series(square, inverse_factorials, 1, 2, TERMS(11), 3));
  return (quarters & 2) != 0 ? negated(value) : value;
}

HELPER Wide tangent(Angle angle) {
  const Angle rest = {angle.rest, 0};
  const Wide up = sine(rest, 0);
  const Wide along = sine(rest, 1);
  const bool is_steep = (angle.quarters & 1) != 0;
  return over(is_steep ? negated(along) : up, is_steep ? up : along);
}

HELPER Exact own_sin(real x) { return with_sign_of(precisely(sine(in_quarters(magnitude(x)), 0)), x); }
HELPER Exact own_cos(real x) { return precisely(sine(in_quarters(magnitude(x)), 1)); }
HELPER Exact own_tan(real x) { return with_sign_of(precisely(tangent(in_quarters(magnitude(x)))), x); }

// Below this, sin, tan and atan of x are x.
#define TINY_ANGLE 0x1p-40f

HELPER Exact own_sinpi(real x) {
  if (magnitude(x) < TINY_ANGLE) return product(just(x), PI);
  const Wide value = sine(half_turns_in_quarters(magnitude(x)), 0);
  return with_sign_of(value.high == 0 ? just(0) : precisely(value), x);
}

HELPER Exact own_cospi(real x) {
  const Wide value = sine(half_turns_in_quarters(magnitude(x)), 1);
  return value.high == 0 ? just(0) : precisely(value);
}

HELPER Exact own_tanpi(real x) {
  if (magnitude(x) < TINY_ANGLE) return product(just(x), PI);
  const Angle angle = half_turns_in_quarters(magnitude(x));
  if (angle.rest.high != 0) return with_sign_of(precisely(tangent(angle)), x);
  const Exact edge = just((angle.quarters & 1) != 0 ? INFINITY : 0);
  return with_sign_of(edge, (angle.quarters & 2) != 0 ? -x : x);
}

// Of the point (x, y), where y is not negative.
SHARED Wide angle_of(Wide y, Wide x) {
  const Wide across = signed_like(x, x.high);
  const bool is_steep = y.high > across.high;
  const Wide small = is_steep ? across : y;
  const Wide large = is_steep ? y : across;
  const bool is_diagonal = small.high > 0.4142f * large.high;
  const Wide t = over(is_diagonal ? minus(small, large) : small, is_diagonal ? plus(small, large) : large);
  Wide angle = times(t, series(negated(times(t, t)), inverse_odds, 0, 1, TERMS(24), 3));
  if (is_diagonal) angle = plus(angle, halved(halved(PI)));
  if (is_steep) angle = minus(halved(PI), angle);
  return x.high < 0 ? minus(PI, angle) : angle;
}

HELPER Exact own_atan2(real y, real x) {
  if (x > 0 && exponent_of(y) - exponent_of(x) < -40) return own_divide(y, x);
  const int exponent = max(exponent_of(x), exponent_of(y));
  return with_sign_of(
      precisely(angle_of(wide(shifted(magnitude(y), -exponent)), wide(shifted(x, -exponent)))), y);
}

HELPER Wide other_leg(real x) { return root(times(minus(wide(1), wide(x)), plus(wide(1), wide(x)))); }

HELPER Exact own_asin(real x) {
  if (magnitude(x) > 1) return just(NAN);
  return with_sign_of(precisely(angle_of(wide(magnitude(x)), other_leg(x))), x);
}

HELPER Exact own_acos(real x) {
  return magnitude(x) > 1 ? just(NAN) : precisely(angle_of(other_leg(x), wide(x)));
}
HELPER Exact own_atan(real x) { return own_atan2(x, 1); }

HELPER Exact in_half_turns(Exact angle) { return product(angle, over(wide(1), PI)); }
HELPER Exact own_asinpi(real x) { return in_half_turns(own_asin(x)); }
HELPER Exact own_acospi(real x) { return in_half_turns(own_acos(x)); }
HELPER Exact own_atanpi(real x) { return in_half_turns(own_atan(x)); }
HELPER Exact own_atan2pi(real y, real x) { return in_half_turns(own_atan2(y, x)); }
