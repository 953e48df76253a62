// Our own error and gamma functions.

// For |x| below 1.
SHARED Exact erf_by_series(real x) {
  const Wide square = negated(times(wide(x), wide(x)));
  return product(just(x), times(series(square, erf_terms, 0, 1, TERMS(20), 4), over(wide(2), root(PI))));
}

// For x from 1 on: the trapezoidal rule, in steps of 7/16, on the integral of e^(-t^2) / (t^2 + x^2).
SHARED Exact erfc_by_trapezoids(real x) {
  x = limited(x, 30);
  const Wide square = times(wide(x), wide(x));
  Wide above = wide(0.5f);
  Wide below = square;
  for (int n = 1; n <= TERMS(16); ++n) {
    const Wide divisor = plus(square, wide(n * n * (49.0f / 256)));
    above = plus(times(above, divisor), times(below, pair(erfc_weights[2 * n], erfc_weights[2 * n + 1])));
    below = times(below, divisor);
  }
  const Wide factor = times(over(above, below), over(times(wide(x), wide(7.0f / 8)), PI));
  const Exact sum = product(e_to(negated(square)), factor);
  if (x > 5) return sum;
  // What the integrand's poles add to the rule.
  const Wide growth = unscaled(e_to(over(times(PI, wide(32 * x)), wide(7))));
  return precisely(minus(unscaled(sum), over(wide(2), minus(growth, wide(1)))));
}

HELPER Exact own_erf(real x) {
  if (magnitude(x) < 1) return erf_by_series(x);
  return with_sign_of(precisely(minus(wide(1), unscaled(erfc_by_trapezoids(magnitude(x))))), x);
}

HELPER Exact own_erfc(real x) {
  if (magnitude(x) < 1) return precisely(minus(wide(1), unscaled(erf_by_series(x))));
  const Exact tail = erfc_by_trapezoids(magnitude(x));
  return x > 0 ? tail : precisely(minus(wide(2), unscaled(tail)));
}

// gamma(x) is factor * e^power.
typedef struct {
  Exact factor;
  Wide power;
} Gamma;

HELPER bool is_pole(real x) { return x < 0 && truncated(x) == x; }
HELPER int sign_of_gamma(real x) { return is_pole(x) ? 0 : x < 0 && !is_odd(truncated(x)) ? -1 : 1; }

// Stirling's series for 1 + |x|, once that is raised to 12; then a step down, or the reflection.
SHARED Gamma gamma_of(real x) {
  Wide z = plus(wide(1), wide(magnitude(x)));
  Wide steps = wide(1);
  for (int step = 0; step < 11 && z.high < 12; ++step) {
    steps = times(steps, z);
    z = plus(z, wide(1));
  }
  const Wide inverse = over(wide(1), z);
  const Wide tail = times(inverse, series(times(inverse, inverse), stirling_terms, 0, 1, TERMS(9), 1));
  const Wide power = plus(minus(times(minus(z, wide(0.5f)), logarithm(z)), z), plus(tail, LN_ROOT_2_PI));
  Gamma gamma = {quotient(precisely(over(wide(1), steps)), just(x)), power};
  if (x > 0) return gamma;
  gamma.factor = quotient(precisely(times(steps, PI)), own_sinpi(x));
  gamma.power = negated(power);
  return gamma;
}

HELPER Exact own_tgamma(real x) {
  if (is_pole(x)) return just(NAN);
  // Far out, the result overflows or vanishes, and only its sign matters.
  if (magnitude(x) > 600) return scaled(wide(sign_of_gamma(x)), x < 0 ? -LARGE_POWER : LARGE_POWER);
  const Gamma gamma = gamma_of(x);
  const Exact power = e_to(gamma.power);
  return scaled(times(power.value, gamma.factor.value), power.exponent + gamma.factor.exponent);
}

HELPER Exact own_lgamma(real x) {
  if (is_pole(x)) return just(INFINITY);
  if (x > 0x1p70f) return product(just(x), minus(logarithm(wide(x)), wide(1)));
  const Gamma gamma = gamma_of(x);
  const Wide size = signed_like(gamma.factor.value, gamma.factor.value.high);
  return precisely(plus(plus(gamma.power, logarithm(size)), times(wide(gamma.factor.exponent), LN_2)));
}
