// A CPU's compiler takes long over the screen. So there the subjects of a program share one that is not
// vectorized, and each makes its calls in a small kernel of its own, as an application would.
kernel SCREENING void make_operands(global ulong2* operands, global const uint* starts, uint subject, uint stride) {
  const uint ticket = starts[get_global_id(0)] + (uint)get_global_id(1) * stride;
  operands[get_global_id(0) * get_global_size(1) + get_global_id(1)] = operands_of(ticket, RULES);
}

#define CALLING_KERNEL(name, call, count)                                  \
  kernel void name(global ulong* results, global const ulong* operands) {  \
    const size_t i = get_global_id(0);                                     \
    ulong own[count];                                                      \
    call(operands[2 * i], operands[2 * i + 1], own);                       \
    for (int k = 0; k < count; ++k) results[i * count + k] = own[k];       \
  }
