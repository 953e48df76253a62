// Reverses each tile of 32 values in place, in local memory.
kernel void mirror(global uint* data) {
  local uint tile[32];
  uint me = get_local_id(0);
  tile[me] = data[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  uint opposite = tile[31 - me];
  barrier(CLK_LOCAL_MEM_FENCE);
  tile[me] = opposite;
  barrier(CLK_LOCAL_MEM_FENCE);
  data[get_global_id(0)] = tile[me];
}
