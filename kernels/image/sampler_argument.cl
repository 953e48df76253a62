// Copies the first row of an image, from two pixels left of its edge.
// variant: -DFP64=0
// variant: -DFP64=1
#include "../real.h"

kernel void sampler_argument(global real* out, read_only image2d_t in, sampler_t given) {
  out[get_global_id(0)] = read_imagef(in, given, (int2)((int)get_global_id(0) - 2, 0)).y;
}
