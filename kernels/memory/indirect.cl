// Reaches words that no argument points to: each is read, and then raised by one.
kernel void follow(global uint* seen, global const uintptr_t* addresses) {
  const size_t i = get_global_id(0);
  global uint* word = (global uint*)addresses[i];
  seen[i] = *word;
  *word += 1;
}
