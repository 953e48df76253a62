#define PLACE(axis) (get_global_id(axis) - get_global_offset(axis))

#define DESCRIBE(axis)                      \
  field[axis] = get_global_id(axis);        \
  field[3 + axis] = get_local_id(axis);     \
  field[6 + axis] = get_group_id(axis);     \
  field[9 + axis] = get_local_size(axis);   \
  field[12 + axis] = get_num_groups(axis);  \
  field[15 + axis] = get_global_size(axis); \
  field[18 + axis] = get_global_offset(axis)

// Each work-item stores what the work-item functions tell it, at the place that its global id gives.
#define DESCRIBING_KERNEL(name, every_axis)                                                    \
  kernel void name(global uint* out, uint items) {                                             \
    size_t place = (PLACE(2) * get_global_size(1) + PLACE(1)) * get_global_size(0) + PLACE(0); \
    if (place >= items) return;                                                                \
    global uint* field = out + 24 * place;                                                     \
    every_axis;                                                                                \
    field[21] = get_work_dim();                                                                \
    field[22] = get_global_id(0) >> 16 >> 16;                                                  \
    atomic_inc(&field[23]);                                                                    \
  }

DESCRIBING_KERNEL(describe_item, DESCRIBE(0); DESCRIBE(1); DESCRIBE(2))

// Compilers treat an axis that is no constant apart.
DESCRIBING_KERNEL(
    describe_in_loop, for (uint axis = 0; axis < 3; ++axis) { DESCRIBE(axis); })
