// Works with any global size.
kernel void copy_words(global uint* out, global const uint* in, uint count) {
  for (uint i = get_global_id(0); i < count; i += get_global_size(0)) out[i] = in[i];
}

// Each launch leaves a trace of its place in the order, and takes as long as `rounds` says.
kernel void stir(global uint* data, uint key, uint rounds) {
  uint value = data[get_global_id(0)];
  for (uint round = 0; round < rounds; ++round) value = (value ^ (value >> 15)) * 1664525u + key;
  data[get_global_id(0)] = value;
}
