// Each work-item stores what the work-item functions tell it, at the place that its global id gives.
kernel void describe_item(global uint* out, uint items) {
  size_t place = 0;
  for (int axis = 2; axis >= 0; --axis) {
    place = place * get_global_size(axis) + get_global_id(axis) - get_global_offset(axis);
  }
  if (place >= items) return;
  global uint* field = out + 24 * place;
  for (int axis = 0; axis < 3; ++axis) {
    field[axis] = get_global_id(axis);
    field[3 + axis] = get_local_id(axis);
    field[6 + axis] = get_group_id(axis);
    field[9 + axis] = get_local_size(axis);
    field[12 + axis] = get_num_groups(axis);
    field[15 + axis] = get_global_size(axis);
    field[18 + axis] = get_global_offset(axis);
  }
  field[21] = get_work_dim();
  field[22] = get_global_id(0) >> 16 >> 16;
  atomic_inc(&field[23]);
}
