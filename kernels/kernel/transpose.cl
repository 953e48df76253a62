// Transposes through 8x8 tiles. The matrix need not fill its last tiles.
// variant: -DFP64=0
// variant: -DFP64=1
#include "../real.h"

#define TILE 8

kernel void transpose(global real* out, global const real* in, uint width, uint height) {
  local real tile[TILE][TILE + 1];
  uint across = get_local_id(0), down = get_local_id(1);
  uint left = get_group_id(0) * TILE, top = get_group_id(1) * TILE;
  if (left + across < width && top + down < height)
    tile[down][across] = in[(top + down) * width + left + across];
  barrier(CLK_LOCAL_MEM_FENCE);
  if (left + down < width && top + across < height)
    out[(left + down) * height + top + across] = tile[across][down];
}
