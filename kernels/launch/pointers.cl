kernel void put(global int* out, int at, int value) { out[at] = value; }

kernel void is_null(global int* out, global int* maybe, constant int* table) {
  out[0] = maybe == 0;
  out[1] = table == 0;
}

kernel void aliased(global int* first, global int* second) {
  first[0] = 5;
  second[1] = second[0] + 1;
}

kernel void constants(global int* out, constant int* a, constant int* b, constant int* c, constant int* d) {
  size_t i = get_global_id(0);
  out[i] = a[i] + 10 * b[i] + 100 * c[i] + 1000 * d[i];
}

// Local arguments of odd sizes must be aligned for their types, and overlap neither each other nor an array.
kernel void locals(global int* out, local uchar* bytes, local int4* vectors, local short* shorts) {
  local int own[5];
  int me = get_local_id(0), next = (me + 1) % 5;
  bytes[me] = me;
  vectors[me] = (int4)(10 * me);
  shorts[me] = 100 * me;
  own[me] = 1000 * me;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = (size_t)vectors % 16 + (size_t)shorts % 2 != 0
                              ? -1
                              : bytes[next] + vectors[next].w + shorts[next] + own[next];
}

kernel void large_local(global uint* out, local uint* words, uint count) {
  for (uint i = get_local_id(0); i < count; i += get_local_size(0)) words[i] = i + get_group_id(0);
  barrier(CLK_LOCAL_MEM_FENCE);
  uint sum = 0;
  for (uint i = 0; i < count; ++i) sum += words[i];
  out[get_global_id(0)] = sum;
}
