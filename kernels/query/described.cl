typedef struct {
  int first;
  float second;
} Pair;

kernel void plain(global uint* out) { out[get_global_id(0)] = 1; }

kernel __attribute__((reqd_work_group_size(4, 2, 1))) void fixed_group(global uint* out) {
  out[get_global_id(1) * get_global_size(0) + get_global_id(0)] = 10 * get_local_size(0) + get_local_size(1);
}

// The indices come from memory, so that no compiler can shrink the tile.
kernel void tiled(global uint* data, local uint* given) {
  local uint tile[128];
  tile[data[0] % 128] = data[1];
  given[data[2] % 64] = data[3];
  barrier(CLK_LOCAL_MEM_FENCE);
  data[4] = tile[data[5] % 128] + given[data[6] % 64];
}

kernel void signature(global float* plain_pointer, global const int* restrict input, constant uchar4* table,
                      local volatile unsigned int* counter, const unsigned short count, float8 wide,
                      Pair pair, global Pair* const pairs) {}
