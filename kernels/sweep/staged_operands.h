// The first stage of a staged program (stages.h), for any of its subjects.
kernel SCREENING void make_operands(global ulong2* operands, global const uint* starts, uint stride,
                                    uint first_step, uint subject) {
  const uint ticket = starts[get_global_id(0)] + (first_step + (uint)get_global_id(1)) * stride;
  operands[get_global_id(0) * get_global_size(1) + get_global_id(1)] =
      operands_of(ticket, all_rules[subject]);
}
