// Fills and checks a block of memory. The word at `canary` is written wrong, to show that a check has run.
#define LISTED 15

uint4 pattern_at(uint vector, uint start, uint step, uint flip) {
  return (start + (4 * vector + (uint4)(0, 1, 2, 3)) * step) ^ flip;
}

kernel void fill(global uint4* block, uint start, uint step, uint flip, uint canary) {
  const uint vector = get_global_id(0);
  block[vector] =
      pattern_at(vector, start, step, flip) ^ as_uint4(4 * vector + (uint4)(0, 1, 2, 3) == canary);
}

// A report has the number of wrong words and an unused word, and then the place and value of the first few.
void note(volatile global uint* report, uint place, uint value, uint expected) {
  if (value == expected) return;
  const uint number = atomic_inc(report);
  if (number >= LISTED) return;
  report[2 * number + 2] = place;
  report[2 * number + 3] = value;
}

kernel void check(global const uint4* block, uint start, uint step, uint flip, volatile global uint* reports,
                  uint number) {
  const uint vector = get_global_id(0);
  const uint4 value = block[vector];
  const uint4 expected = pattern_at(vector, start, step, flip);
  if (all(value == expected)) return;
  volatile global uint* report = reports + number * (2 * LISTED + 2);
  note(report, 4 * vector, value.x, expected.x);
  note(report, 4 * vector + 1, value.y, expected.y);
  note(report, 4 * vector + 2, value.z, expected.z);
  note(report, 4 * vector + 3, value.w, expected.w);
}
