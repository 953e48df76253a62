// Counts bytes into 32 bins, first in each work-group and then for all. A group has at least 32 items.
#define BINS 32

kernel void histogram(global uint* bins, global const uchar* in, uint count) {
  local uint group_bins[BINS];
  uint me = get_local_id(0);
  if (me < BINS) group_bins[me] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint i = get_global_id(0); i < count; i += get_global_size(0)) atomic_inc(&group_bins[in[i] / 8]);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (me < BINS) atomic_add(&bins[me], group_bins[me]);
}
