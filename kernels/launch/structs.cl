// Each kernel stores its arguments' fields in order. The shapes are those that calling conventions treat
// apart.
typedef struct {
  char only;
} Tiny;
typedef struct {
  uchar bytes[3];
} Odd;
typedef struct {
  float x, y;
} Floats;
typedef struct {
  int whole;
  float part;
} Mixed;
typedef struct {
  char first;
  long wide;
  short last;
} Padded;
typedef struct {
  char tag;
  int4 vector;
  Padded inner[2];
} Nested;
typedef struct {
  int words[50];
} Large;
typedef union {
  int word;
  short halves[2];
} Either;

kernel void small_structs(global int* out, Tiny tiny, Odd odd, Floats floats, Mixed mixed, Either either) {
  out[0] = tiny.only;
  for (int i = 0; i < 3; ++i) out[1 + i] = odd.bytes[i];
  out[4] = floats.x;
  out[5] = floats.y;
  out[6] = mixed.whole;
  out[7] = mixed.part;
  out[8] = either.word;
}

kernel void padded_structs(global int* out, char before, Nested nested, short after) {
  out[0] = before;
  out[1] = nested.tag;
  vstore4(nested.vector, 0, out + 2);
  for (int i = 0; i < 2; ++i) {
    out[6 + 3 * i] = nested.inner[i].first;
    out[7 + 3 * i] = nested.inner[i].wide >> 32;
    out[8 + 3 * i] = nested.inner[i].last;
  }
  out[12] = after;
}

// Each work-item has a copy of its own to change.
kernel void large_struct(global int* out, Large large) {
  size_t me = get_global_id(0);
  large.words[(me + 1) % 50] = -1;
  large.words[me] += 1;
  out[me] = large.words[me];
}
