// Finds a photograph's edges: grey levels, a median filter, then Sobel's operator and a histogram.
constant sampler_t clamped = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

int2 here(void) { return (int2)(get_global_id(0), get_global_id(1)); }

void read_window(read_only image2d_t image, int* window) {
  for (int i = 0; i < 9; ++i)
    window[i] = read_imagei(image, clamped, here() + (int2)(i % 3 - 1, i / 3 - 1)).x;
}

kernel void to_grey(write_only image2d_t out, read_only image2d_t in) {
  int4 weighted = convert_int4_rte(255 * read_imagef(in, clamped, here())) * (int4)(77, 150, 29, 0);
  write_imagei(out, here(), (int4)((weighted.x + weighted.y + weighted.z + 128) >> 8));
}

kernel void median(write_only image2d_t out, read_only image2d_t in) {
  int window[9];
  read_window(in, window);
  for (int i = 0; i < 5; ++i) {
    for (int j = i + 1; j < 9; ++j) {
      int lower = min(window[i], window[j]);
      window[j] = max(window[i], window[j]);
      window[i] = lower;
    }
  }
  write_imagei(out, here(), (int4)(window[4]));
}

kernel void sobel(write_only image2d_t out, global uint* histogram, read_only image2d_t in) {
  int w[9];
  read_window(in, w);
  uint across = abs(w[2] + 2 * w[5] + w[8] - w[0] - 2 * w[3] - w[6]);
  uint down = abs(w[6] + 2 * w[7] + w[8] - w[0] - 2 * w[1] - w[2]);
  uint strength = min(across + down, 255u);
  write_imageui(out, here(), (uint4)(strength, min(across, 255u), min(down, 255u), 255));
  atomic_inc(&histogram[strength / 16]);
}
