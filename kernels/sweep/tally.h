// The kernel of a sweep. A program has one for each subject, or one for all where it is staged.
kernel SCREENING void SWEEP(global Tally* tallies, global const uint* starts, uint subject, uint stride,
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
    for (uint k = 0; k < rules.results; ++k) results[k] = staged_results[(item * steps + step) * rules.results + k];
#else
    CALL(operands.x, operands.y, results);
#endif
    Trial trial = screened(ticket, operands, results, rules);
    if (trial.score == AWAITS_SCORE) trial.score = SCORE(trial, rules);
    tally.ticket_sum += ticket;
    tally.digest += trial.hash;
    tally.doubts += trial.score > rules.limit ? 1 : 0;
    if (trial.score > tally.worst.score) tally.worst = trial;
  }
  tallies[item] = tally;
}

#undef SWEEP
#undef RULES
#undef CALL
#undef SCORE
