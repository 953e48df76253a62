// Binary search for the first element that is not less than each key.
kernel void search(global uint* places, global const int* sorted, uint count, global const int* keys) {
  int key = keys[get_global_id(0)];
  uint low = 0, high = count;
  for (int step = 0; step < 32 && low < high; ++step) {
    uint middle = (low + high) / 2;
    if (sorted[middle] < key) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  places[get_global_id(0)] = low;
}
