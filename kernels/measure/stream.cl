kernel void stream(global uint4* to, global const uint4* from) {
  to[get_global_id(0)] = from[get_global_id(0)] + 1;
}
