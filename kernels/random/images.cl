// The kernels of random command graphs that copy between an image of unsigned integers and a buffer.
// variant: -DIMAGE=image1d_t -DAT=at.x
// variant: -DIMAGE=image1d_buffer_t -DAT=at.x
// variant: -DIMAGE=image1d_array_t -DAT=at.xy
// variant: -DIMAGE=image2d_t -DAT=at.xy
// variant: -DIMAGE=image2d_array_t -DAT=at
// variant: -DIMAGE=image3d_t -DAT=at -DONLY_READS

// `pixel` holds the number of channels, and the bytes of each.
#define PARAMETERS uint offset, int4 origin, int4 region, uint2 pixel

int4 coordinates(int i, int4 origin, int4 region) {
  return origin + (int4)(i % region.x, i / region.x % region.y, i / region.x / region.y, 0);
}

kernel void from_image(global uchar* bytes, read_only IMAGE image, PARAMETERS) {
  const int i = get_global_id(0);
  if (i >= region.x * region.y * region.z) return;
  const int4 at = coordinates(i, origin, region);
  const uint4 colour = read_imageui(image, AT);
  const uint channels[4] = {colour.x, colour.y, colour.z, colour.w};
  for (uint b = 0; b < pixel.x * pixel.y; ++b)
    bytes[offset + i * pixel.x * pixel.y + b] = (uchar)(channels[b / pixel.y] >> 8 * (b % pixel.y));
}

#ifndef ONLY_READS
kernel void to_image(write_only IMAGE image, global const uchar* bytes, PARAMETERS) {
  const int i = get_global_id(0);
  if (i >= region.x * region.y * region.z) return;
  const int4 at = coordinates(i, origin, region);
  uint channels[4] = {0, 0, 0, 0};
  for (uint b = 0; b < pixel.x * pixel.y; ++b)
    channels[b / pixel.y] |= (uint)bytes[offset + i * pixel.x * pixel.y + b] << 8 * (b % pixel.y);
  write_imageui(image, AT, (uint4)(channels[0], channels[1], channels[2], channels[3]));
}
#endif
