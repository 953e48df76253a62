// The kernel of a sweep. A program has it once for each subject, or once for all where it is staged
// (stages.h).
kernel SCREENING void NUMBERED(sweep_)(global Tally* tallies, global const uint* starts, uint stride,
                                       uint first_step, uint steps, uint subject, global const ulong* rows) {
  const size_t item = get_global_id(0);
  const Rules rules = RULES;
  Tally tally = {{0, 0, 0, 0, UNSCREENED - 1, 0, 0, 0}, 0, 0, 0, 0};
  if (first_step > 0) tally = tallies[item];
  uint ticket = starts[item] + first_step * stride;
  for (uint step = 0; step < steps; ++step, ticket += stride) {
    const ulong2 operands = operands_of(ticket, rules);
    ulong results[MOST_RESULTS];
#if STAGED
    global const ulong* row = rows + (item * steps + step) * (rules.results + 1);
    for (uint k = 0; k < rules.results; ++k) results[k] = row[k];
    Trial trial = screened(ticket, operands, results, rules);
    if (trial.score == AWAITS_SCORE) trial.score = as_float((uint)row[rules.results]);
#else
    NUMBERED(call_)(operands.x, operands.y, results);
    Trial trial = screened(ticket, operands, results, rules);
    if (trial.score == AWAITS_SCORE) trial.score = NUMBERED(score_)(trial, rules);
#endif
    tally.ticket_sum += ticket;
    tally.digest += trial.hash;
    tally.doubts += trial.score > rules.limit ? 1 : 0;
    if (trial.score > tally.worst.score) tally.worst = trial;
  }
  tallies[item] = tally;
}
