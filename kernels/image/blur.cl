// A 3x3 binomial filter. The sampler decides what lies beyond the edge.
kernel void blur(write_only image2d_t out, read_only image2d_t in, sampler_t edges) {
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  uint4 sum = 0;
  for (int y = -1; y <= 1; ++y) {
    for (int x = -1; x <= 1; ++x)
      sum += read_imageui(in, edges, at + (int2)(x, y)) * (uint)((2 - x * x) * (2 - y * y));
  }
  write_imageui(out, at, sum / 16);
}
