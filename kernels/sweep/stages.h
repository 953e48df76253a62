// The kernels of the subject NUMBER in a staged program. Each call has a row of its results, and then its
// score.
//
// A CPU's compiler takes long to vectorize the screen. So a program for a CPU's samples makes the calls in a
// small kernel of their own, which may be vectorized as an application's would be, and shares one tally.
kernel void NUMBERED(make_calls_)(global ulong* rows, global const ulong* operands) {
  const size_t i = get_global_id(0);
  ulong results[RESULTS];
  NUMBERED(call_)(operands[2 * i], operands[2 * i + 1], results);
  for (int k = 0; k < RESULTS; ++k) rows[i * (RESULTS + 1) + k] = results[k];
}

#if HAS_SCORE
kernel SCREENING void NUMBERED(score_calls_)(global ulong* rows, global const ulong* operands) {
  const size_t i = get_global_id(0);
  const Rules rules = RULES;
  global ulong* row = rows + i * (RESULTS + 1);
  const Trial trial = {operands[2 * i], operands[2 * i + 1], row[0], row[RESULTS - 1], 0, 0, 0, 0};
  row[RESULTS] =
      as_uint(awaits_score(trial.a, trial.b, trial.r, rules) ? NUMBERED(score_)(trial, rules) : UNSCREENED);
}
#endif
