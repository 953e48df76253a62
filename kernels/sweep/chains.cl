// The same work in float and in double, whose times tell which a screen should use.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

#define CHAINS(name, type)                                          \
  kernel void name(global float* out) {                             \
    type x = get_global_id(0);                                      \
    for (int i = 0; i < 4096; ++i) x = fma(x, (type)0.5f, (type)1); \
    out[get_global_id(0)] = x;                                      \
  }

CHAINS(chains_of_float, float)
CHAINS(chains_of_double, double)
