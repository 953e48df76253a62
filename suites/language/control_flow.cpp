// Branches and loops that differ between work-items. No loop can be entered in its middle, as irreducible
// control flow is implementation-defined.
#include "suites/language/kernels.hpp"
#include "suites/suite.hpp"

// OpenCL C has no way to mark it.
#pragma GCC diagnostic ignored "-Wimplicit-fallthrough"

namespace clgate::language {
namespace {

// clang-format off
CLGATE_HELPERS_AS_ON_HOST(kControlHelpers,
  bool noted(uint* trace, uint mark, uint answer) {
    *trace = *trace * 8 + mark;
    return answer != 0;
  }
  uint first_digit(uint number, uint digit) {
    if (number == 0) return 100;
    for (uint place = 0; place < 8; ++place, number /= 16) {
      if (number % 16 == digit) return place;
      if (number == 1) return 50 + place;
    }
    return 99;
  }
);

std::vector<TableKernel> controlKernels() {
  return {
    CLGATE_BLOCK_AS_ON_HOST("control/nested_loops",
      for (uint i = 0; i < a % 7; ++i) {
        if ((b >> i & 3) == 0) continue;
        for (uint j = i; j < 9; ++j) {
          if ((a >> j & 7) == 5) break;
          if ((b >> j & 1) != 0) continue;
          r = r * 31 + i * j + 1;
        }
        if (r % 11 == 3) break;
        r ^= b;
      }),
    CLGATE_BLOCK_AS_ON_HOST("control/do_while",
      uint steps = 0;
      do {
        a = a % 2 == 0 ? a / 2 : 3 * a + 1;
        if (a % 5 == 0) continue;
        r += a ^ b;
      } while (++steps < 40 && a > 1);
      r += steps;),
    CLGATE_BLOCK_AS_ON_HOST("control/dense_switch",
      switch (a % 12) {
        case 0: r += 3;
        case 1: r += b; break;
        case 2: case 3: r = b >> 3;
        default: r ^= 0x55;
        case 5: r *= 7; break;
        case 6: if (b % 2 == 0) break;
        case 7: r = ~b; break;
        case 9: switch (b % 3) { case 0: r = 11; break; case 1: r = 13; }
        case 10: r += 1000;
      }),
    CLGATE_BLOCK_AS_ON_HOST("control/sparse_switch",
      switch (a) {
        case 0: r = 17; break;
        case 2: r = b; break;
        case 255: case 256: r = b + a; break;
        case 0x7fffffff: r = 19; break;
        case 0x80000000: r = 23; break;
        case 0xffffffff: r = ~b; break;
      }
      switch ((int)(b % 256) - 128) {
        case -128: r += 100; break;
        case -127: r += 700; break;
        case -126: r += 200; break;
        case -1: r += 900; break;
        case 127: r += 400; break;
        default: r += 1;
      }),
    CLGATE_BLOCK_AS_ON_HOST("control/interpreter",
      for (uint counter = 0; counter < 10; ++counter) {
        switch (a >> 3 * counter & 7) {
          case 0: r += b; break;
          case 1: r = r << 5 | r >> 27; continue;
          case 2: ++counter; break;
          case 3: b ^= r; continue;
          case 4: if (r % 2 == 1) counter = 10; break;
          default: r -= counter;
        }
        r *= 3;
      }),
    CLGATE_BLOCK_AS_ON_HOST("control/goto",
      uint tries = 0;
      again:
      for (uint i = 0; i < 4; ++i) {
        for (uint j = 0; j < 4; ++j) {
          if ((a >> (4 * i + j) & 7) == b % 8) goto found;
          r += i ^ j;
        }
      }
      a = a * 69069 + 1;
      if (++tries < 3) goto again;
      goto done;
      found: r = r * 100 + tries;
      done: r ^= b;),
    CLGATE_BLOCK_AS_ON_HOST("control/short_circuit",
      if ((noted(&r, 1, a & 1) && noted(&r, 2, a & 2)) || (!noted(&r, 3, b & 1) && noted(&r, 4, b & 2))) r += 1 << 20;
      bool last = noted(&r, 5, a & 4) ? noted(&r, 6, b & 4) : (noted(&r, 7, 0), a > b);
      if (b != 0 && a / b > 2) r = ~r;
      r += last;),
    CLGATE_BLOCK_AS_ON_HOST("control/early_return",
      r = first_digit(a, b % 16) * 256 + first_digit(b, a % 16);),
    // Values that change places on each turn, and one that is used from the turn before the last.
    CLGATE_BLOCK_AS_ON_HOST("control/carried_values",
      uint c = 1;
      uint before = 2;
      for (uint turns = (a ^ b) % 9; turns > 0; --turns) {
        before = c;
        c = a;
        a = b;
        b = before + turns;
      }
      r = a + 3 * b + 5 * c + 7 * before;),
    CLGATE_BLOCK_AS_ON_HOST("control/wrapping_counters",
      for (uchar i = a; i != (uchar)b; ++i) r += i;
      for (uint i = b % 5; i < 5; --i) r = r * 3 + i;
      for (uint i = a; i != a + 12; i += 4) r ^= i >> 1;),
    // Loops that optimizers replace with formulas or with bit counts.
    CLGATE_BLOCK_AS_ON_HOST("control/loop_idioms",
      for (uint i = 0; i < a % 300; ++i) r += i * i * b + i;
      for (uint rest = a; rest != 0; rest &= rest - 1) r += 1000;
      for (uint rest = b; rest != 0; rest >>= 1) r += 7;),
    CLGATE_BLOCK_AS_ON_HOST("control/invariant_conditions",
      for (uint i = 0; i < 13; ++i) {
        if (b != 0) r += a / b + a % b * i;
        if (a > b) { r ^= i << 8; } else if (i > a) { r += b; }
        if (i == 0 || i == 12) r *= 5;
      }),
  };
}
// clang-format on

CLGATE_SUITE(ControlFlow, KernelTableCase,
             kernelTable("language",
                         KernelTable({{"control", {.preamble = kControlHelpers}, controlKernels()}})));
TEST_P(ControlFlow, Kernel) { runKernel(); }

}  // namespace
}  // namespace clgate::language
