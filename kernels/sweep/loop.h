// The kernel of every sweep. A ticket names one call, and try_ticket() makes and screens it.
typedef struct {
  Trial worst;
  uint doubts;
  uint digest;
  uint ticket_sum;
  uint unused;
} Tally;

kernel void sweep(global Tally* tallies, global const uint* starts, uint first_step, uint steps, uint stride) {
  const size_t item = get_global_id(0);
  Tally tally = {{0, 0, 0, 0, UNSCREENED - 1, 0, 0, 0}, 0, 0, 0, 0};
  if (first_step > 0) tally = tallies[item];
  uint ticket = starts[item] + first_step * stride;
  for (uint step = 0; step < steps; ++step, ticket += stride) {
    const Trial trial = try_ticket(ticket);
    tally.ticket_sum += ticket;
    tally.digest += trial.hash;
    tally.doubts += trial.score > LIMIT ? 1 : 0;
    if (trial.score > tally.worst.score) tally.worst = trial;
  }
  tallies[item] = tally;
}
