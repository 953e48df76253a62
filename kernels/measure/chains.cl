// variant: -DFP64=0
// variant: -DFP64=1
#include "../real.h"

#if FP64
typedef double8 real8;
#else
typedef float8 real8;
#endif

// Eight independent chains of multiply and add. With a factor of 1, which no compiler can know, they are
// exact.
kernel void chains(global real* out, real factor, int steps) {
  real8 x = (real8)(0, 1, 2, 3, 4, 5, 6, 7) + (real)(get_global_id(0) % 2);
  for (int step = 0; step < steps; ++step) x = x * factor + factor;
  out[get_global_id(0)] = x.s0 + x.s1 + x.s2 + x.s3 + x.s4 + x.s5 + x.s6 + x.s7;
}
