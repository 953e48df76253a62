// Makes every form of one conversion, and compares each with integer arithmetic.
#define NEAREST_EVEN 0
#define TOWARD_ZERO 1
#define UP 2
#define DOWN 3

// digits * 2^exponent
typedef struct {
  bool is_negative;
  uint digits;
  int exponent;
} Dyadic;

#if IS_REAL
HELPER Dyadic decomposed(Bits value) {
  const int field = magnitude_bits(value) >> FRACTION_BITS;
  const Dyadic x = {(value & SIGN_BIT) != 0, (value & (LEAST_NORMAL - 1)) | (field == 0 ? 0 : LEAST_NORMAL),
                    magnitude_bits(value) >= INFINITE ? 2000 : max(field, 1) - MOST_EXPONENT - FRACTION_BITS};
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
HELPER ulong units_of(Dyadic x, int unit, int mode) {
  const int shift = unit - x.exponent;
  if (shift <= 0) return (ulong)x.digits << -shift;
  const ulong fixed = ((ulong)x.digits << 32) >> min(shift, 34);
  const uint kept = fixed >> 32;
  const uint rest = (uint)fixed | (shift > 32 && x.digits != 0 ? 1 : 0);
  if (mode == NEAREST_EVEN) return kept + ((rest | (kept & 1)) > 0x80000000U ? 1 : 0);
  return kept + (rest != 0 && goes_outward(x, mode) ? 1 : 0);
}

#if TO_REAL
#define TO_SIGN_BIT (1UL << (8 * sizeof(ToBits) - 1))
#define TO_INFINITE (TO_SIGN_BIT - (1UL << (TO_DIGITS - 1)))

HELPER bool is_defined(Dyadic x) { return true; }

HELPER ToBits converted(Dyadic x, int mode, bool saturates) {
  const int exponent = max(top_exponent(x), TO_LEAST_EXPONENT);
  ulong code = ((ulong)(exponent - TO_LEAST_EXPONENT) << (TO_DIGITS - 1)) + units_of(x, exponent - TO_DIGITS + 1, mode);
  if (code >= TO_INFINITE) code = mode == NEAREST_EVEN || goes_outward(x, mode) ? TO_INFINITE : TO_INFINITE - 1;
  if (x.exponent == 2000) code = TO_INFINITE;
  return (x.is_negative ? TO_SIGN_BIT : 0) | (x.digits == 0 ? 0 : code);
}

HELPER bool is_right(ToBits is, Bits operand, int mode, bool saturates) {
  if (is_nan(operand)) return !OVERFLOWS || (is & ~TO_SIGN_BIT) > TO_INFINITE;
  const Dyadic x = decomposed(operand);
  if (FLUSHES && (is & ~TO_SIGN_BIT) == 0 && top_exponent(x) < TO_LEAST_EXPONENT) return true;
  return is == converted(x, mode, saturates);
}
#else
HELPER ulong limit_for(Dyadic x) { return x.is_negative ? TO_MOST_BELOW_ZERO : TO_MOST; }
HELPER bool fits(Dyadic x, int mode) { return top_exponent(x) < 64 && units_of(x, 0, mode) <= limit_for(x); }

// Without saturation, only an integer that becomes unsigned may be out of range.
HELPER bool is_defined(Dyadic x) {
  return (!IS_REAL && TO_MOST_BELOW_ZERO == 0) || fits(x, x.is_negative ? DOWN : UP);
}

HELPER bool is_right(ToBits is, Bits operand, int mode, bool saturates) {
  if (is_nan(operand)) return is == 0 || !NAN_SATURATES_TO_ZERO;
  const Dyadic x = decomposed(operand);
  const ulong size = saturates && !fits(x, mode) ? limit_for(x) : units_of(x, 0, mode);
  return is == (ToBits)(x.is_negative ? -size : size);
}
#endif

// The first form that is wrong stands for the ticket. Where none is, the forms take turns.
#define TRY(number, statement, mode, saturates)                                   \
  {                                                                               \
    const Bits operand = saturates ? any_value : defined_value;                   \
    const T a = AS(T, operand);                                                   \
    Returned r;                                                                   \
    statement const ToBits is = AS(ToBits, r);                                    \
    const bool is_wrong = !is_right(is, operand, mode, saturates);                \
    if (trial.score <= 0 && (is_wrong || number == ticket % FORM_COUNT)) {        \
      trial.a = operand;                                                          \
      trial.r = is;                                                               \
      trial.form = number;                                                        \
      trial.score = is_wrong && !may_be_flushed ? PLAINLY_WRONG : 0;              \
    }                                                                             \
  }

HELPER Trial try_ticket(uint ticket) {
  const Bits any_value = quieted(spread(ticket));
  const Dyadic x = decomposed(any_value);
  const Bits defined_value = is_defined(x) ? any_value : 0;
  const bool may_be_flushed = IS_REAL && FLUSHES && top_exponent(x) < LEAST_EXPONENT;
  Trial trial = {0, 0, 0, 0, 0, ticket, 0, 0};
  FORMS
  return trial;
}
