// A stable sort of keys, which also gives their first places: a bitonic network for blocks, then merges.
// variant: -DFP64=0
// variant: -DFP64=1
#include "../real.h"

#define BLOCK 64

typedef struct {
  real key;
  uint place;
} Entry;

bool precedes(Entry a, Entry b) { return a.key < b.key || (a.key == b.key && a.place < b.place); }

// A group has an item for each pair of a block.
kernel void sort_blocks(global real* keys, global uint* places) {
  local Entry block[BLOCK];
  uint me = get_local_id(0), pairs = get_local_size(0), first = get_group_id(0) * BLOCK;
  for (uint i = me; i < BLOCK; i += pairs) block[i] = (Entry){keys[first + i], first + i};
  for (uint size = 2; size <= 2 * pairs; size *= 2) {
    for (uint stride = size / 2; stride > 0; stride /= 2) {
      barrier(CLK_LOCAL_MEM_FENCE);
      uint low = 2 * me - (me & (stride - 1));
      Entry a = block[low], b = block[low + stride];
      if (precedes(b, a) == ((low & size) == 0)) {
        block[low] = b;
        block[low + stride] = a;
      }
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint i = me; i < BLOCK; i += pairs) {
    keys[first + i] = block[i].key;
    places[first + i] = block[i].place;
  }
}

// Each item finds its entry's rank in the neighbouring run. `run` is a power of two.
kernel void merge_runs(global real* merged_keys, global uint* merged_places, global const real* keys,
                       global const uint* places, uint run) {
  uint me = get_global_id(0), other = (me & ~(run - 1)) ^ run;
  Entry mine = {keys[me], places[me]};
  uint low = 0, high = run;
  while (low < high) {
    uint middle = (low + high) / 2;
    if (precedes((Entry){keys[other + middle], places[other + middle]}, mine)) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  uint to = (me & ~run) + low;
  merged_keys[to] = mine.key;
  merged_places[to] = mine.place;
}
