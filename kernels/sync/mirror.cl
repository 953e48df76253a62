// Reverses each group's tile in place. A value read before a barrier must not see a store made after it.
// variant: -DT=uchar
// variant: -DT=uint
// variant: -DT=float
// variant: -DT=ulong
#define TILE 32

kernel void barrier_mirror(global T* data) {
  local T tile[TILE];
  uint me = get_local_id(0);
  tile[me] = data[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  T held = tile[TILE - 1 - me];
  barrier(CLK_LOCAL_MEM_FENCE);
  tile[me] = held;
  barrier(CLK_LOCAL_MEM_FENCE);
  data[get_global_id(0)] = tile[me];
}
