// The operands that a ticket of a math function stands for. They come from integer arithmetic, so every
// driver gets the same.
#define NO_SECOND 0
#define REAL_SECOND 1
#define WHOLE_SECOND 2
#define DIVISOR 3

// As suites/sweep/functions.cpp fills it.
typedef struct {
  uint position_bits;
  uint results;
  float limit;
  int second;
  int returns_real;
  int stores_real;
  int keeps_nan;
  int is_rounded;
  int flushes;
} Rules;

#if DIGITS == 53
// The 128 ranges of each sign around 1 are a power of two each, and the others 15.
HELPER Bits first_operand(uint ticket, Rules rules) {
  const uint index = spread(ticket, rules.position_bits);
  const uint noise = mixed(ticket);
  const int range = index >> 23 & 255;
  // The first and last range of each sign begin with a zero and an infinity, and the last has a NaN too.
  const uint position = ticket & 0x7fffff;
  const Bits sign = (Bits)(index >> 31) << 63;
  if (range == 0 && position == 0) return sign;
  if (range == 255 && position < 2) return quieted(sign | INFINITE | position);
  const int within = (noise >> 16) * 15 >> 16;
  int field = range + 895;
  if (range < 64) field = max(range * 15 + within - 1, 0);
  if (range >= 192) field = 1087 + (range - 192) * 15 + within;
  // Some are short numbers, and some their neighbours.
  const uint kind = noise >> 8 & 15;
  const uint low = kind < 2 ? 0 : kind == 2 ? ~0U : mixed(noise);
  return sign | (Bits)field << 52 | (Bits)(index & 0x7fffff) << 29 | low >> 3;
}
#else
// A pair of halves fills a ticket.
HELPER Bits first_operand(uint ticket, Rules rules) {
  return quieted(spread(ticket, rules.position_bits) >> (DIGITS == 11 && rules.second != NO_SECOND ? 16 : 0));
}
#endif

HELPER int exponent_field(Bits value) { return magnitude_bits(value) >> FRACTION_BITS; }

// About log2(|log2(|a|)|).
HELPER int size_of_logarithm(Bits a) {
  const int exponent = exponent_field(a) - MOST_EXPONENT;
  if (exponent != 0 && exponent != -1) return 31 - clz(abs(exponent));
  const ulong distance = abs_diff((ulong)magnitude_bits(a), (ulong)MOST_EXPONENT << FRACTION_BITS);
  return 63 - (int)clz(distance) - FRACTION_BITS;
}

// Neighbouring work-items take the same kind, so that a GPU's lanes stay together.
HELPER uint kind_of_pair(uint ticket) { return (ticket >> 5) + (ticket >> 23) & 7; }

HELPER Bits second_operand(uint ticket, Bits a, Rules rules) {
  if (DIGITS == 11) return quieted(spread(ticket, rules.position_bits));
  const bool is_divisor = rules.second == DIVISOR;
  const uint noise = mixed(~ticket);
  const uint more = mixed(noise ^ noise >> 13);
  Bits b = (Bits)((ulong)noise << 32 | more ^ more >> 16);
  const int choice = noise >> 8 & 0xffff;
  const uint kind = kind_of_pair(ticket);
  // A remainder loops over the gap between the exponents, so that gap stays modest.
  int field = is_divisor ? exponent_field(a) - choice % 64 : MOST_EXPONENT + choice % 16 - 8;
  if (kind == 0) field = exponent_field(a) + choice % 64 - 32;
  if (kind == 1) field = exponent_field(a) + choice % 4 - 2;
  // Sums of these cancel.
  if (kind == 2) return quieted((a + choice % 64 - 32) ^ (b & SIGN_BIT));
  // Short numbers, many of them whole.
  if (kind == 3) b &= ~((LEAST_NORMAL >> 4) - 1);
  if (kind == 4 && !is_divisor) field = exponent_field(b);
  // Powers to these are large or small, and mostly finite.
  if (kind == 5 && !is_divisor)
    field = MOST_EXPONENT + (31 - clz(MOST_EXPONENT)) - size_of_logarithm(a) - choice % 4;
  return (b & ~INFINITE) | (Bits)clamp(field, 0, 2 * MOST_EXPONENT) << FRACTION_BITS;
}

// Each is exact as a float.
HELPER int whole_operand(uint ticket, Rules rules) {
  if (DIGITS == 11) return as_short((ushort)spread(ticket, rules.position_bits));
  const int noise = as_int(mixed(~ticket));
  const uint kind = kind_of_pair(ticket);
  return noise >> (kind < 3 ? 29 : kind < 5 ? 26 : kind == 5 ? 23 : kind == 6 ? 19 : 8);
}

SHARED ulong2 operands_of(uint ticket, Rules rules) {
  const Bits a = first_operand(ticket, rules);
  if (rules.second == NO_SECOND) return (ulong2)(a, 0);
  return (ulong2)(a, rules.second == WHOLE_SECOND ? as_uint(whole_operand(ticket, rules))
                                                  : second_operand(ticket, a, rules));
}
