// What the screens of functions and conversions share. suites/sweep/ defines the macros that are missing
// here.
#pragma OPENCL FP_CONTRACT OFF

// A compiler need not translate what is static and unused.
#if __OPENCL_C_VERSION__ >= 120
#define HELPER static
#else
#define HELPER
#endif

// SHARED is for a long routine, of which a staged program (stages.h) needs only one copy.
#if STAGED
#define SHARED HELPER __attribute__((noinline))
#define SCREENING __attribute__((vec_type_hint(int4)))
#else
#define SHARED HELPER
#define SCREENING
#endif

#define PASTED(left, right) left##right
#define JOINED(left, right) PASTED(left, right)
#define NUMBERED(name) JOINED(name, NUMBER)
#define AS(type, value) PASTED(as_, type)(value)

// A score is an error in ULPs, or one of these. A call whose score is above its subject's limit is doubtful.
#define UNSCREENED (-1.0f)
#define AWAITS_SCORE (-0.5f)
#define PLAINLY_WRONG 1e31f

// One call, which a ticket names. Its operands and results are bits.
typedef struct {
  ulong a;
  ulong b;
  ulong r;
  ulong s;
  float score;
  uint ticket;
  uint form;
  uint hash;
} Trial;

// What one work-item has found.
typedef struct {
  Trial worst;
  uint doubts;
  uint digest;
  uint ticket_sum;
  uint unused;
} Tally;

HELPER uint mixed(uint value) {
  value *= 0x9e3779b1U;
  value ^= value >> 15;
  return value * 0x85ebca6bU;
}

// A ticket's high bits are its range, and its low bits a position. An odd factor takes the positions to all
// of the range's values, and any first few of them to values that are evenly spread.
HELPER uint spread(uint ticket, uint position_bits) {
  const uint positions = (1U << position_bits) - 1;
  return (ticket & ~positions) | (ticket * (0x9e3779b9U >> (32 - position_bits) | 1) & positions);
}

#if IS_REAL
#define FRACTION_BITS (DIGITS - 1)
#define SIGN_BIT ((Bits)1 << (8 * sizeof(Bits) - 1))
#define LEAST_NORMAL ((Bits)1 << FRACTION_BITS)
#define INFINITE ((Bits)(SIGN_BIT - LEAST_NORMAL))

HELPER Bits magnitude_bits(Bits value) { return value & (Bits)~SIGN_BIT; }
HELPER bool is_nan(Bits value) { return magnitude_bits(value) > INFINITE; }
// Devices need not support signalling NaNs.
HELPER Bits quieted(Bits value) { return is_nan(value) ? value | LEAST_NORMAL >> 1 : value; }
#endif
