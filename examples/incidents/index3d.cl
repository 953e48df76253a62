#include "precision.h"

// Each work-item writes its linear index.
kernel void index3d(global real* out) {
  uint index =
      (get_global_id(2) * get_global_size(1) + get_global_id(1)) * get_global_size(0) + get_global_id(0);
  out[index] = index;
}
