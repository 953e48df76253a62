// Each work-item writes its linear index.
// variant: -DFP64=0
// variant: -DFP64=1
#include "../real.h"

kernel void index3d(global real* out) {
  size_t index =
      (get_global_id(2) * get_global_size(1) + get_global_id(1)) * get_global_size(0) + get_global_id(0);
  out[index] = (real)(uint)index;
}
