// Copies the first row of an image, from two pixels left of its edge.
// variant: -DFP64=0
// variant: -DFP64=1
#include "../real.h"

constant sampler_t clamp_to_edge =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void image_argument(global real* out, read_only image2d_t in) {
  out[get_global_id(0)] = read_imagef(in, clamp_to_edge, (int2)((int)get_global_id(0) - 2, 0)).y;
}
