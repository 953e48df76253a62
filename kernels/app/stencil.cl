// One step of heat diffusion on a plate with insulated edges. Each group loads its tile and a halo.
// variant: -DFP64=0
// variant: -DFP64=1
#include "../real.h"

#define TILE 8
#define SIDE (TILE + 2)

kernel void stencil(global real* next, global const real* now, int width, int height) {
  local real tile[SIDE][SIDE];
  int x = get_local_id(0), y = get_local_id(1);
  int left = (int)get_group_id(0) * TILE, top = (int)get_group_id(1) * TILE;
  for (int i = y * TILE + x; i < SIDE * SIDE; i += TILE * TILE) {
    int from_x = clamp(left + i % SIDE - 1, 0, width - 1);
    int from_y = clamp(top + i / SIDE - 1, 0, height - 1);
    tile[i / SIDE][i % SIDE] = now[from_y * width + from_x];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (left + x >= width || top + y >= height) return;
  real centre = tile[y + 1][x + 1];
  real around = tile[y][x + 1] + tile[y + 2][x + 1] + tile[y + 1][x] + tile[y + 1][x + 2];
  next[(top + y) * width + left + x] = centre + 0.125f * (around - 4 * centre);
}
