// Safe over any range and with a missing argument, as a driver may accept a launch that it should refuse.
kernel void mark(global uint* out, uint value) {
  if (out && get_global_id(0) == 0) *out = value;
}

kernel void takes_local(local uint* unused) {}

__attribute__((reqd_work_group_size(2, 1, 1))) kernel void in_pairs(uint unused) {}
