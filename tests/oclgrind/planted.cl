// Wrong on purpose, so that ci/oclgrind.sh sees its detectors work. Both stay within their memory.
kernel void planted_race(global int* out) {
  local int tile[4];
  tile[get_local_id(0)] = 1;
  out[get_global_id(0)] = tile[3 - get_local_id(0)];
}

kernel void planted_uninitialized(global int* out) {
  local int tile[4];
  if (get_local_id(0) != 2) tile[get_local_id(0)] = 1;
  out[get_global_id(0)] = tile[get_local_id(0)];
}
