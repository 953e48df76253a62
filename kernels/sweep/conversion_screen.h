// Compares every form of one conversion with integer arithmetic.

// As suites/sweep/conversions.cpp fills it.
typedef struct {
  uint position_bits;
  // One for each form.
  uint results;
  float limit;
  // Two bits for each form.
  uint modes;
  uint first_saturating;
  // Of the destination. An integer type has no digits.
  uint bits;
  int digits;
  int is_signed;
  int flushes;
  int overflows;
} Rules;

#define NEAREST_EVEN 0
#define TOWARD_ZERO 1
#define UP 2
#define DOWN 3

// The exponent of an infinity or a NaN.
#define ENDLESS 2000

// digits * 2^exponent
typedef struct {
  bool is_negative;
  uint digits;
  int exponent;
} Dyadic;

#if IS_REAL
HELPER Dyadic decomposed(Bits value) {
  const int field = magnitude_bits(value) >> FRACTION_BITS;
  const Dyadic x = {
      (value & SIGN_BIT) != 0, (value & (LEAST_NORMAL - 1)) | (field == 0 ? 0 : LEAST_NORMAL),
      magnitude_bits(value) >= INFINITE ? ENDLESS : max(field, 1) - MOST_EXPONENT - FRACTION_BITS};
  return x;
}
#else
HELPER Bits quieted(Bits value) { return value; }
HELPER bool is_nan(Bits value) { return false; }

HELPER Dyadic decomposed(Bits value) {
  const Dyadic x = {AS(T, value) < 0, abs(AS(T, value)), 0};
  return x;
}
#endif

HELPER int top_exponent(Dyadic x) { return 31 - (int)clz(x.digits) + x.exponent; }
HELPER bool goes_outward(Dyadic x, int mode) { return mode == (x.is_negative ? DOWN : UP); }

// The magnitude, in units of 2^unit. It must fit.
SHARED ulong units_of(Dyadic x, int unit, int mode) {
  const int shift = unit - x.exponent;
  if (shift <= 0) return (ulong)x.digits << -shift;
  const ulong fixed = ((ulong)x.digits << 32) >> min(shift, 34);
  const uint kept = fixed >> 32;
  const uint rest = (uint)fixed | (shift > 32 && x.digits != 0 ? 1 : 0);
  if (mode == NEAREST_EVEN) return kept + ((rest | (kept & 1)) > 0x80000000U ? 1 : 0);
  return kept + (rest != 0 && goes_outward(x, mode) ? 1 : 0);
}

HELPER bool is_right_real(ulong is, Bits operand, int mode, Rules rules) {
  const ulong sign_bit = 1UL << (rules.bits - 1);
  const ulong infinite = sign_bit - (1UL << (rules.digits - 1));
  if (is_nan(operand)) return !rules.overflows || (is & ~sign_bit) > infinite;
  const Dyadic x = decomposed(operand);
  const int least_exponent = 2 - (1 << (rules.bits - rules.digits - 1));
  if (rules.flushes && (is & ~sign_bit) == 0 && top_exponent(x) < least_exponent) return true;
  const int exponent = max(top_exponent(x), least_exponent);
  // The hidden bit, and a carry out of it, add to the exponent's field.
  ulong code = ((ulong)(exponent - least_exponent) << (rules.digits - 1)) +
               units_of(x, exponent - rules.digits + 1, mode);
  if (code >= infinite) code = mode == NEAREST_EVEN || goes_outward(x, mode) ? infinite : infinite - 1;
  if (x.exponent == ENDLESS) code = infinite;
  return is == ((x.is_negative ? sign_bit : 0) | (x.digits == 0 ? 0 : code));
}

HELPER ulong all_ones(Rules rules) { return ~0UL >> (64 - rules.bits); }

// The largest magnitude that an integer of the sign of x can have.
HELPER ulong limit_for(Dyadic x, Rules rules) {
  if (rules.is_signed) return all_ones(rules) / 2 + (x.is_negative ? 1 : 0);
  return x.is_negative ? 0 : all_ones(rules);
}

HELPER bool is_right_integer(ulong is, Bits operand, int mode, bool saturates, Rules rules) {
  if (is_nan(operand)) return is == 0 || !NAN_SATURATES_TO_ZERO;
  const Dyadic x = decomposed(operand);
  ulong size = top_exponent(x) < 64 ? units_of(x, 0, mode) : ~0UL;
  if (saturates) size = min(size, limit_for(x, rules));
  return is == ((x.is_negative ? -size : size) & all_ones(rules));
}

// Forms that saturate take the second, which may be any value. Without saturation, only an integer that
// becomes unsigned may be out of range.
SHARED ulong2 operands_of(uint ticket, Rules rules) {
  const Bits value = quieted(spread(ticket, rules.position_bits));
  const Dyadic x = decomposed(value);
  const bool is_defined =
      rules.digits > 0 || (!IS_REAL && !rules.is_signed) ||
      (top_exponent(x) < 64 && units_of(x, 0, x.is_negative ? DOWN : UP) <= limit_for(x, rules));
  return (ulong2)(is_defined ? value : 0, value);
}

// screened() leaves no call to be scored.
#define SCORING(name, expression) \
  HELPER float name(Trial trial, Rules rules) { return expression; }

// The first form that is wrong stands for the ticket. Where none is, the forms take turns.
HELPER Trial screened(uint ticket, ulong2 operands, const ulong* results, Rules rules) {
  const bool may_be_flushed =
      IS_REAL && rules.flushes && top_exponent(decomposed(operands.y)) < LEAST_EXPONENT;
  const uint turn = ticket % rules.results;
  Trial trial = {0, 0, 0, 0, 0, ticket, 0, 0};
#if !STAGED
#pragma unroll
#endif
  for (uint form = 0; form < (STAGED ? rules.results : MOST_RESULTS); ++form) {
    if (form >= rules.results) continue;
    const bool saturates = form >= rules.first_saturating;
    const Bits operand = saturates ? operands.y : operands.x;
    const int mode = rules.modes >> 2 * form & 3;
    const bool is_right = rules.digits > 0 ? is_right_real(results[form], operand, mode, rules)
                                           : is_right_integer(results[form], operand, mode, saturates, rules);
    if (trial.score > 0 || (is_right && form != turn)) continue;
    trial.a = trial.b = operand;
    trial.r = results[form];
    trial.form = form;
    trial.score = is_right || may_be_flushed ? 0 : PLAINLY_WRONG;
  }
  return trial;
}
