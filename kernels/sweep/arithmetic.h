// Our own arithmetic, rounding and remainders. Here and in the other own_* functions, each real operand is
// finite and not zero.
SHARED Exact own_add(real x, real y) {
  const int exponent = max(exponent_of(x), exponent_of(y));
  return scaled(plus(wide(shifted(x, -exponent)), wide(shifted(y, -exponent))), exponent);
}

HELPER Exact own_subtract(real x, real y) { return own_add(x, -y); }
HELPER Exact own_fdim(real x, real y) { return x > y ? own_add(x, -y) : just(0); }

HELPER Exact own_multiply(real x, real y) {
  return scaled(times(wide(significand_of(x)), wide(significand_of(y))), exponent_of(x) + exponent_of(y));
}

HELPER Exact own_divide(real x, real y) { return quotient(just(x), just(y)); }
HELPER Exact own_reciprocal(real x) { return own_divide(1, x); }

HELPER Exact own_sqrt(real x) {
  if (x < 0) return just(NAN);
  const int half_exponent = exponent_of(x) >> 1;
  return scaled(root(wide(shifted(x, -2 * half_exponent))), half_exponent);
}

HELPER Exact own_rsqrt(real x) { return x < 0 ? just(NAN) : quotient(just(1), own_sqrt(x)); }

HELPER Exact own_hypot(real x, real y) {
  const int exponent = max(exponent_of(x), exponent_of(y));
  const Wide u = wide(shifted(x, -exponent));
  const Wide v = wide(shifted(y, -exponent));
  return scaled(root(plus(times(u, u), times(v, v))), exponent);
}

HELPER Exact own_degrees(real x) { return product(just(x), over(wide(180), PI)); }
HELPER Exact own_radians(real x) { return product(just(x), over(PI, wide(180))); }
HELPER Exact own_sign(real x) { return just(x < 0 ? -1 : 1); }
HELPER Exact own_fabs(real x) { return just(magnitude(x)); }
HELPER Exact own_copysign(real x, real y) { return with_sign_of(own_fabs(x), y); }
HELPER Exact own_fmax(real x, real y) { return just(x > y ? x : y); }
HELPER Exact own_fmin(real x, real y) { return just(x < y ? x : y); }

HELPER Exact own_maxmag(real x, real y) {
  return magnitude(x) == magnitude(y) ? own_fmax(x, y) : just(magnitude(x) > magnitude(y) ? x : y);
}

HELPER Exact own_minmag(real x, real y) {
  return magnitude(x) == magnitude(y) ? own_fmin(x, y) : just(magnitude(x) < magnitude(y) ? x : y);
}

HELPER real cut_off(real x) { return magnitude(x - truncated(x)); }
HELPER Exact whole(real x, bool goes_outward) {
  return with_sign_of(just(magnitude(truncated(x)) + (goes_outward ? 1 : 0)), x);
}

HELPER Exact own_trunc(real x) { return whole(x, false); }
HELPER Exact own_floor(real x) { return whole(x, x < 0 && cut_off(x) > 0); }
HELPER Exact own_ceil(real x) { return whole(x, x > 0 && cut_off(x) > 0); }
HELPER Exact own_round(real x) { return whole(x, cut_off(x) >= 0.5f); }
HELPER Exact own_rint(real x) {
  return whole(x, cut_off(x) > 0.5f || (cut_off(x) == 0.5f && is_odd(truncated(x))));
}
HELPER Exact own_modf(real x) { return with_sign_of(just(cut_off(x)), x); }

HELPER Exact own_fract(real x) {
  const Wide fraction = minus(wide(x), own_floor(x).value);
  const real below_one = 1 - power_of_two(-DIGITS);
  return fraction.high > below_one ? just(below_one) : precisely(fraction);
}

HELPER Exact own_logb(real x) { return just(exponent_of(x)); }
HELPER Exact own_frexp(real x) { return scaled(wide(significand_of(x)), -1); }
HELPER Exact own_ldexp(real x, real n) { return scaled(wide(x), (int)limited(n, 4000)); }

HELPER ulong digits_of(real x) {
  return (AS(RealBits, significand_of(x)) & (REAL_HIDDEN_BIT - 1)) | REAL_HIDDEN_BIT;
}

// By long division. `whole_part` takes the low bits of the quotient, which is rounded or else cut.
SHARED Exact divided(real x, real y, bool rounds, uint* whole_part) {
  int gap = exponent_of(x) - exponent_of(y);
  *whole_part = 0;
  if (gap < -1 || (gap < 0 && !rounds)) return just(x);
  // In halves of the divisor's last digit.
  const ulong divisor = 2 * digits_of(y);
  ulong rest = digits_of(x);
  for (++gap; gap > 0;) {
    const int step = min(gap, 9);
    rest <<= step;
    const ulong digits = rest / divisor;
    rest -= digits * divisor;
    *whole_part = (*whole_part << step) + (uint)digits;
    gap -= step;
  }
  const bool goes_up = rounds && (2 * rest > divisor || (2 * rest == divisor && (*whole_part & 1) != 0));
  *whole_part += goes_up ? 1 : 0;
  const real left = goes_up ? -(real)(divisor - rest) : (real)rest;
  return with_sign_of(scaled(wide(left), exponent_of(y) - REAL_FRACTION_BITS - 1), x);
}

HELPER Exact own_fmod(real x, real y) {
  uint whole_part;
  return divided(x, y, false, &whole_part);
}

HELPER Exact own_remainder(real x, real y) {
  uint whole_part;
  return divided(x, y, true, &whole_part);
}

HELPER bool is_quotient(int stored, real x, real y) {
  uint whole_part;
  divided(x, y, true, &whole_part);
  return ((abs(stored) ^ whole_part) & 127) == 0 && (stored == 0 || (stored < 0) == ((x < 0) != (y < 0)));
}
