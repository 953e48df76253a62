// Maps a window of signed intensities to 0..255, as medical viewers do.
constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void window_level(read_only image2d_t in, write_only image2d_t out, float bottom, float scale) {
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  float4 intensity = convert_float4(read_imagei(in, nearest, at));
  write_imageui(out, at, convert_uint4(clamp((intensity - bottom) * scale, 0.0f, 255.0f)));
}
