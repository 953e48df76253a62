// Appends the positive values to a list, in any order.
kernel void compact(global int* list, global uint* length, global const int* in) {
  int value = in[get_global_id(0)];
  if (value > 0) list[atomic_inc(length)] = value;
}
