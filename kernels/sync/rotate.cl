// Passes values round the group, a step for each turn. Each item keeps a sum alive across all the barriers.
kernel void barrier_rotate(global uint* data, local uint* ring, uint turns) {
  uint me = get_local_id(0);
  uint held = data[get_global_id(0)], sum = 0;
  for (uint turn = 1; turn <= turns; ++turn) {
    ring[me] = held;
    barrier(CLK_LOCAL_MEM_FENCE);
    held = ring[(me + 1) % get_local_size(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    sum += turn * held;
  }
  data[get_global_id(0)] = sum;
}
