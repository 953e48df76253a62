// The kernels of the subject NUMBER. A program has this file once for each of its subjects.
//
// A CPU's compiler takes long to vectorize the screen. So a program for a CPU's samples is staged: the calls
// are made in a small kernel of their own, which may be vectorized as an application's would be.
#if STAGED
kernel void NUMBERED(make_calls_)(global ulong* results, global const ulong* operands) {
  const size_t i = get_global_id(0);
  ulong own[RESULTS];
  NUMBERED(call_)(operands[2 * i], operands[2 * i + 1], own);
  for (int k = 0; k < RESULTS; ++k) results[i * RESULTS + k] = own[k];
}
#endif

kernel SCREENING void NUMBERED(sweep_)(global Tally* tallies, global const uint* starts, uint stride,
                                       uint first_step, uint steps, global const ulong* staged_results) {
  const size_t item = get_global_id(0);
  const Rules rules = RULES;
  Tally tally = {{0, 0, 0, 0, UNSCREENED - 1, 0, 0, 0}, 0, 0, 0, 0};
  if (first_step > 0) tally = tallies[item];
  uint ticket = starts[item] + first_step * stride;
  for (uint step = 0; step < steps; ++step, ticket += stride) {
    const ulong2 operands = operands_of(ticket, rules);
    ulong results[MOST_RESULTS];
#if STAGED
    for (uint k = 0; k < RESULTS; ++k) results[k] = staged_results[(item * steps + step) * RESULTS + k];
#else
    NUMBERED(call_)(operands.x, operands.y, results);
#endif
    Trial trial = screened(ticket, operands, results, rules);
    if (trial.score == AWAITS_SCORE) trial.score = NUMBERED(score_)(trial, rules);
    count_in(&tally, &trial, rules.limit);
  }
  tallies[item] = tally;
}

#undef NUMBER
#undef RULES
#undef RESULTS
