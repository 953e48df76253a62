// Private arrays, structs and unions.
#include "suites/language/kernels.hpp"
#include "suites/suite.hpp"

namespace clgate::language {
namespace {

// The blocks are C.
// NOLINTBEGIN(modernize-*)
// clang-format off
CLGATE_HELPERS_AS_ON_HOST(kAggregateHelpers,
  typedef struct { uchar tag; uint word; ushort pair[2]; } Record;
  typedef struct { uchar count; Record records[3]; uchar tail[3]; } Shelf;
  typedef struct Link { struct Link* next; uint value; } Link;

  void spell(uchar* bytes, uint count, uint seed) {
    for (uint i = 0; i < count; ++i) bytes[i] = (seed = seed * 1664525 + 1013904223) >> 24;
  }
  uint hash_of(const uchar bytes[], uint count) {
    uint hash = 2166136261;
    while (count-- > 0) hash = (hash ^ *bytes++) * 16777619;
    return hash;
  }
  uint row_sum(uint rows[][5], uint row) { return rows[row][0] + 2 * rows[row][2] + 3 * rows[row][4]; }
  void add_thrice(uint* to, const uint* from) { *to += *from; *to += *from; *to += *from; }

  Record record_of(uint seed) {
    Record made = {(uchar)seed, seed * 77, {(ushort)(seed >> 8), (ushort)(seed >> 16)}};
    return made;
  }
  uint worth(Record record) { return record.tag + record.word + 3 * record.pair[0] + 5 * record.pair[1]; }
  Record crossed(Record first, const Record* second) {
    first.pair[0] = second->pair[1];
    first.pair[1] = second->pair[0];
    first.word += second->tag;
    return first;
  }
  uint spoil(Shelf copy, uint at) {
    copy.records[at].word = copy.tail[at];
    return worth(copy.records[0]) ^ worth(copy.records[2]);
  }
);

std::vector<TableKernel> arrayKernels(const std::string& group) {
  return {
    CLGATE_BLOCK_AS_ON_HOST(group + "/indexed",
      uint counts[11] = {5, 6};
      for (uint i = 0; i < 8; ++i) counts[(a >> 4 * i) % 11] += b + i;
      for (uint i = 0; i < 11; ++i) r = r * 33 + counts[(i + b % 11) % 11];),
    CLGATE_BLOCK_AS_ON_HOST(group + "/two_dimensions",
      uint grid[3][5] = {{1, 2, 3}, {a}, {b, 0, a, 0, 9}};
      grid[a % 3][b % 5] = a ^ b;
      r = row_sum(grid, b % 3) + 7 * row_sum(grid + 1, a % 2);),
    CLGATE_BLOCK_AS_ON_HOST(group + "/bytes_in_helpers",
      uchar bytes[37];
      spell(bytes, 37, a);
      spell(bytes + b % 20, a % 17, b);
      r = hash_of(bytes, 37) + hash_of(&bytes[a % 30], b % 8);),
    CLGATE_BLOCK_AS_ON_HOST(group + "/overlapping_moves",
      uchar bytes[24];
      spell(bytes, 24, a);
      for (uint i = 0; i < 16; ++i) bytes[i + b % 8] = bytes[i];
      for (uint i = 0; i < 16; ++i) bytes[i] = bytes[i + a % 8];
      for (uint i = 23; i > b % 24; --i) bytes[i] = bytes[i - 1];
      for (uint i = 0; i < a % 5; ++i) bytes[i] = 0;
      r = hash_of(bytes, 24);),
    CLGATE_BLOCK_AS_ON_HOST(group + "/aliased_pointers",
      uint words[3] = {a, b, 1};
      uint* chosen[4] = {words, &r, words + 2, &words[1]};
      add_thrice(chosen[a % 4], chosen[b % 4]);
      for (uint* at = words + 3; at != words;) r = r * 5 + *--at;
      r += (uint)(&words[b % 3] - &words[a % 3]);),
    // Too large for registers.
    CLGATE_BLOCK_AS_ON_HOST(group + "/large",
      ushort table[300];
      for (uint i = 0; i < 300; ++i) table[i] = a * i >> 7;
      for (uint i = 0; i < 20; ++i) r += table[(r + b) % 300]++;),
  };
}

std::vector<TableKernel> structKernels(const std::string& group) {
  return {
    CLGATE_BLOCK_AS_ON_HOST(group + "/passed_and_returned",
      Record first = record_of(a);
      Record second = record_of(b);
      first = crossed(first, &first);
      second = crossed(a > b ? first : second, &second);
      r = worth(first) * 3 + worth(second) + record_of(a + b).word;),
    CLGATE_BLOCK_AS_ON_HOST(group + "/nested_copies",
      Shelf shelf = {3, {record_of(a), record_of(b), {1, 2, {3, 4}}}, {7, (uchar)a, 9}};
      Shelf kept = shelf;
      shelf.records[a % 3] = shelf.records[b % 3];
      r = spoil(shelf, b % 3);
      for (uint i = 0; i < shelf.count; ++i) r = r * 7 + worth(shelf.records[i]) - 2 * worth(kept.records[i]) + kept.tail[i];),
    CLGATE_BLOCK_AS_ON_HOST(group + "/linked_list",
      Link links[7];
      for (uint i = 0; i < 7; ++i) {
        links[i].next = &links[(i + 1 + a % 6) % 7];
        links[i].value = b >> i;
      }
      Link* at = &links[b % 7];
      for (uint i = 0; i < 10; ++i, at = at->next) r = r * 3 + at->next->value++;),
  };
}
// clang-format on
// NOLINTEND(modernize-*)

TableKernel structLayout() {
  return knownValues("struct/layout", kUint, R"(
    struct { char first; short middle; char last; int3 triple; char after; } padded;
    struct __attribute__((packed)) { uchar first; uint word; ushort last; } tight[2] = {{1, 0x02030405, 6}, {7}};
    struct { char first; char far __attribute__((aligned(32))); } spread;
    uint aligned[3] __attribute__((aligned(64))) = {one};
    tight[one].word = tight[one - 1].word + one;)",
                     {{"(char*)&padded.middle - (char*)&padded", 2},
                      {"(char*)&padded.triple - (char*)&padded", 16},
                      {"(char*)&padded.after - (char*)&padded", 32},
                      {"sizeof padded", 48},
                      {"(size_t)&padded % 16", 0},
                      {"sizeof tight", 14},
                      {"tight[1].word", 0x02030406},
                      {"tight[one].first + tight[one].last + tight[0].last", 13},
                      {"&spread.far - &spread.first", 32},
                      {"(size_t)&aligned[one] % 64", 4}});
}

TableKernel structInitializers() {
  return knownValues("struct/initializers", kUint, R"(
    Shelf sparse = {.tail = {[2] = 8}, .records[1] = {.word = 40 + one}};
    uint ranged[] = {[5] = one, 2, [1] = 3};
    struct { float2 point; uchar3 colour; short8 lanes; } vectors = {(float2)(1.5f, one), (uchar3)(4, 5, 6)}, copy;
    vectors.lanes.odd = (short4)(1, 2, 3, 4);
    vectors.colour.zx = vectors.colour.xz;
    copy = vectors;
    enum { low = -2, next, high = 1 << 20 } level = one ? next : low;)",
                     {{"sparse.tail[one + 1] + sparse.tail[one] + sparse.count", 8},
                      {"worth(sparse.records[one]) + worth(sparse.records[one + 1])", 41},
                      {"sizeof ranged / sizeof *ranged", 7},
                      {"100 * ranged[one] + 10 * ranged[5 + one] + ranged[3 * one]", 320},
                      {"worth((Record){.tag = one, .pair = {2}})", 7},
                      {"2 * copy.point.x + copy.point.y", 4},
                      {"100 * copy.colour.x + 10 * copy.colour.y + copy.colour.z", 654},
                      {"10 * copy.lanes.s5 + copy.lanes.s6", 30},
                      {"high + level", 0xFFFFF}});
}

// OpenCL C defines the reading of another member than the one that was written. No value here depends on the
// order of bytes.
TableKernel unionMembers() {
  return knownValues(
      "union/members", kUint, R"(
    union { float real; uint word; uchar bytes[4]; ushort2 halves; } small = {2.5f * one};
    union { uint4 vector; uint words[4]; float4 reals; } wide[2] = {{(uint4)(1, 2, 3, 4)}, {.words = {5, 6}}};
    struct { uchar kind; union { uchar narrow; uint words[2]; } value; } tagged[2] = {{1, {.words = {8, 9}}}};
    tagged[one] = tagged[one - 1];
    wide[one].words[one + 1] = 0x40400000;)",
      {{"small.word", 0x40200000},
       {"small.bytes[0] + small.bytes[one] + small.bytes[2] + small.bytes[3]", 0x60},
       {"small.halves.x + small.halves.y", 0x4020},
       {"small.word += one << 23, small.real", 5},
       {"small.bytes[one] = small.bytes[2] = 0x11, small.bytes[0] = small.bytes[3] = 0x22, small.word",
        0x22111122},
       {"wide[0].words[3 * one]", 4},
       {"wide[1].reals.z + wide[1].vector.y + wide[1].vector.w", 9},
       {"tagged[1].value.words[one] + tagged[1].kind", 10},
       {"sizeof small + sizeof wide + sizeof tagged", 60}});
}

KernelTable aggregateTable() {
  KernelBatch batch{"aggregates", {.preamble = kAggregateHelpers}, arrayKernels("array")};
  std::ranges::copy(structKernels("struct"), std::back_inserter(batch.kernels));
  batch.kernels.insert(batch.kernels.end(), {structLayout(), structInitializers(), unionMembers()});
  // Only here do real calls, with their copies of structs, reach the code generator.
  return {batch,
          {"unoptimized",
           {.options = "-cl-opt-disable", .preamble = kAggregateHelpers, .hasIl = false},
           structKernels("unoptimized")}};
}

CLGATE_SUITE(Aggregates, KernelTableCase, kernelTable("language", aggregateTable()));
TEST_P(Aggregates, Kernel) { runKernel(); }

}  // namespace
}  // namespace clgate::language
