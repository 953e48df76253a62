// Lays RGBA pixels over others, with vector arithmetic.
kernel void blend(global uchar4* under, global const uchar4* over) {
  size_t i = get_global_id(0);
  uint4 top = convert_uint4(over[i]);
  under[i] = convert_uchar4((top * top.w + convert_uint4(under[i]) * (255 - top.w) + 127) / 255);
}
