// Our own exponentials, logarithms, powers and hyperbolic functions.

// Beyond this, e^x is far outside every type's range.
#define LARGE_POWER 4000

// e^x is (1 + value) * 2^exponent.
SHARED Exact reduced_power(Wide x) {
  const real twos = nearest_whole(x.high * 1.442695f);
  const Wide rest = minus(x, times(wide(twos), LN_2));
  return scaled(times(rest, series(rest, inverse_factorials, 1, 1, TERMS(15), 3)), (int)twos);
}

HELPER Exact e_to(Wide x) {
  const Exact reduced = reduced_power(x);
  return scaled(plus(wide(1), reduced.value), reduced.exponent);
}

// e^(x * y), where the product may overflow.
HELPER Exact e_to_product(Wide x, real y) {
  const real rough = x.high * y;
  return e_to(magnitude(rough) > LARGE_POWER ? wide(limited(rough, LARGE_POWER)) : times(x, wide(y)));
}

HELPER Exact own_exp(real x) { return e_to(wide(limited(x, LARGE_POWER))); }
HELPER Exact own_exp2(real x) { return e_to_product(LN_2, x); }
HELPER Exact own_exp10(real x) { return e_to_product(LN_10, x); }

HELPER Exact own_expm1(real x) {
  const Exact reduced = reduced_power(wide(x < -70 ? -70 : limited(x, LARGE_POWER)));
  if (reduced.exponent == 0) return reduced;
  const Wide one = wide(shifted(1, -reduced.exponent));
  return scaled(minus(plus(wide(1), reduced.value), one), reduced.exponent);
}

// Of x, which is 1 + `excess`. Near 1, only the excess has all the digits.
SHARED Wide logarithm_of(Wide x, Wide excess) {
  int twos = exponent_of(x.high);
  twos += shifted(x.high, -twos) > 1.4142f ? 1 : 0;
  if (twos != 0) excess = minus(doubled(x, -twos), wide(1));
  const Wide u = over(excess, plus(wide(1), halved(excess)));
  const Wide near_one = times(u, series(times(halved(u), halved(u)), inverse_odds, 0, 1, TERMS(14), 4));
  return plus(times(wide(twos), LN_2), near_one);
}

HELPER Wide logarithm(Wide x) { return logarithm_of(x, minus(x, wide(1))); }
HELPER Wide logarithm_of_one_plus(Wide x) { return logarithm_of(plus(wide(1), x), x); }

HELPER Exact own_log(real x) { return x < 0 ? just(NAN) : precisely(logarithm(wide(x))); }
HELPER Exact own_log2(real x) { return precisely(times(own_log(x).value, over(wide(1), LN_2))); }
HELPER Exact own_log10(real x) { return precisely(times(own_log(x).value, over(wide(1), LN_10))); }

HELPER Exact own_log1p(real x) {
  if (x <= -1) return just(x < -1 ? NAN : -INFINITY);
  return precisely(logarithm_of_one_plus(wide(x)));
}

SHARED Exact own_pow(real x, real y) {
  if (x < 0 && truncated(y) != y) return just(NAN);
  return with_sign_of(e_to_product(logarithm(wide(magnitude(x))), y), x < 0 && is_odd(y) ? -1 : 1);
}

HELPER Exact own_pown(real x, real n) { return own_pow(x, n); }
HELPER Exact own_powr(real x, real y) { return x < 0 ? just(NAN) : own_pow(x, y); }

HELPER Exact own_rootn(real x, real n) {
  if (n == 0 || (x < 0 && !is_odd(n))) return just(NAN);
  return with_sign_of(e_to(over(logarithm(wide(magnitude(x))), wide(n))), x);
}

HELPER Exact own_cbrt(real x) { return own_rootn(x, 3); }

// Beyond this, e^-x is nothing beside e^x.
#define ONE_SIDED 30

HELPER Exact own_cosh(real x) {
  const Exact up = own_exp(magnitude(x));
  const Wide down = doubled(over(wide(1), up.value), -2 * up.exponent);
  return scaled(plus(up.value, down), up.exponent - 1);
}

HELPER Exact own_sinh(real x) {
  if (magnitude(x) > ONE_SIDED) return with_sign_of(product(own_exp(magnitude(x)), wide(0.5f)), x);
  const Wide m = unscaled(own_expm1(magnitude(x)));
  return with_sign_of(scaled(plus(m, over(m, plus(m, wide(1)))), -1), x);
}

HELPER Exact own_tanh(real x) {
  const Wide m = unscaled(own_expm1(2 * limited(magnitude(x), ONE_SIDED)));
  return with_sign_of(precisely(over(m, plus(m, wide(2)))), x);
}

// Beyond this, asinh and acosh are log(2x).
#define NEARLY_LOGARITHMIC 0x1p32f

HELPER Exact own_asinh(real x) {
  const Wide t = wide(magnitude(x));
  const bool is_large = t.high > NEARLY_LOGARITHMIC;
  const Wide square = is_large ? t : times(t, t);
  const Wide more = is_large ? wide(-1) : over(square, plus(wide(1), root(plus(wide(1), square))));
  return with_sign_of(precisely(plus(logarithm_of_one_plus(plus(t, more)), is_large ? LN_2 : wide(0))), x);
}

HELPER Exact own_acosh(real x) {
  if (x < 1) return just(NAN);
  const bool is_large = x > NEARLY_LOGARITHMIC;
  const Wide t = minus(wide(x), wide(1));
  const Wide excess = is_large ? t : plus(t, root(times(t, plus(t, wide(2)))));
  return precisely(plus(logarithm_of_one_plus(excess), is_large ? LN_2 : wide(0)));
}

HELPER Exact own_atanh(real x) {
  const real t = magnitude(x);
  if (t >= 1) return with_sign_of(just(t > 1 ? NAN : INFINITY), x);
  return with_sign_of(scaled(logarithm_of_one_plus(over(wide(2 * t), minus(wide(1), wide(t)))), -1), x);
}
