kernel void takes_images(read_only image2d_t in, write_only image2d_t out, sampler_t sampler) {
  write_imageui(out, (int2)(0), read_imageui(in, sampler, (int2)(0)));
}
