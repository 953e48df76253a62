kernel void square(global int* values) { values[get_global_id(0)] *= values[get_global_id(0)]; }

// One sum for each work-group, whose size is a power of two.
kernel void add_up(global int* sums, global const int* values, local int* scratch) {
  size_t me = get_local_id(0);
  scratch[me] = values[get_global_id(0)];
  for (size_t active = get_local_size(0) / 2; active > 0; active /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me < active) scratch[me] += scratch[me + active];
  }
  if (me == 0) sums[get_group_id(0)] = scratch[0];
}
