// The named and generic address spaces, and data at program scope.
#include "suites/language/kernels.hpp"
#include "suites/suite.hpp"

namespace clgate::language {
namespace {

constexpr const char* kNamedPreamble = R"(
typedef struct { uchar tag; uint words[3]; } Parcel;
typedef struct { global uint* far; local uint* near; constant uint* fixed; private uint* mine; } Pointers;

uint gather(const Pointers* from, uint at) { return from->far[at] + from->near[at] + from->fixed[at] + from->mine[at]; }
void advance(global uint** pointer, uint by) { *pointer += by; }
uint store_both(local uint* first, local uint* second) { *first = 1; *second = 2; return *first; }

constant uint answer = 42;
constant char signs[] = {-1, 2, -128, 127, 5};
constant short grid[3][4] = {{1, -2}, {0}, {9, 10, 11, -12}};
constant float3 triples[2] = {(float3)(1, 2, 3), (float3)(4, 5, 6)};
constant Parcel parcels[3] = {{1, {2, 3, 4}}, [2] = {5, {6}}};
constant uint zeros[500] = {0};
constant char greeting[] = "a\tb\0" "\x7f\101";
constant char* constant names[] = {"zero", "one", "two"};
constant short* constant corner = &grid[2][1];
)";

constexpr cl_uint kTableWords = 200;

cl_uint tableWord(cl_uint index) { return (index + 1) * 2654435761U; }

std::string constantTable() {
  std::string text = "constant uint words[] = {";
  for (cl_uint i = 0; i < kTableWords; ++i) text += fmt::format("{:#x}, ", tableWord(i));
  return text + "};\n";
}

// Constant memory is often made for all items to read one address.
TableKernel scatteredLookups() {
  const auto text = [] {
    return KernelText{{"global uint* out", "global const uint* in"},
                      "out[get_global_id(0)] = words[in[get_global_id(0)]];"};
  };
  return {"constant/scattered_lookups", text, [](const BuiltKernel& built) {
            const auto in = seeded<cl_uint>(1500, 0, kTableWords - 1);
            auto out = poisoned<cl_uint>(in.size());
            built.launch().global(in.size()).run(out, in);
            EXPECT_THAT(out,
                        HasValues([&](size_t i) { return tableWord(in[i]); }, "a table in constant memory"));
          }};
}

KernelBatch namedSpaces() {
  return {"named_spaces",
          {.preamble = kNamedPreamble + constantTable()},
          {knownValues("space/struct_copies", kUint, R"(
        local Parcel near[2];
        global Parcel* far = (global Parcel*)scratch;
        Parcel mine = parcels[one - 1];
        mine.words[one] += 10;
        near[one] = mine;
        far[one] = near[one];
        near[0] = parcels[2 * one];
        far[0] = near[one - 1];
        mine = far[one - 1];)",
                       {{"near[1].words[1]", 13},
                        {"far[1].tag + far[1].words[2]", 5},
                        {"scratch[6]", 13},
                        {"10 * mine.tag + mine.words[0] + mine.words[2]", 56}}),
           knownValues("space/pointers", kUint, R"(
        local uint near[4];
        uint mine[2] = {1, 2};
        near[one] = 20;
        scratch[one] = 3000;
        Pointers all = {scratch, near, given, mine};
        global uint* moved = scratch;
        advance(&moved, 5 * one);
        local uint* maybe = one ? near : 0;
        local uint* none = one ? 0 : near;)",
                       {{"gather(&all, one)", 3123},
                        {"moved - scratch", 5},
                        {"moved[-4 * (int)one]", 3000},
                        {"*(global uint*)((uintptr_t)scratch + 4 * one)", 3000},
                        {"((constant uint4*)given)[one].z", 106},
                        {"(one ? given : words)[2] + (one ? &answer : given)[0]", 144},
                        {"store_both(near + 2, near + 1 + one)", 2},
                        {"store_both(near + 2, near + 2 + one)", 1},
                        {"maybe != 0", 1},
                        {"none == 0", 1}}),
           knownValues("space/local_variables", kUint, R"(
        local uchar odd[3];
        local uint16 wide;
        local ushort single;
        local float4 vectors[2];
        for (uint i = 0; i < 3 * one; ++i) odd[i] = 250 + i;
        wide = (uint16)(7 * one);
        single = 9;
        vectors[one] = vectors[one - 1] = (float4)(1, 2, 3, 4);
        barrier(CLK_LOCAL_MEM_FENCE);)",
                       {{"odd[2 * one]", 252},
                        {"wide.s0 + wide.sf", 14},
                        {"single", 9},
                        {"vectors[one].w", 4},
                        {"(size_t)&wide % 64", 0},
                        {"(size_t)&vectors[one] % 16", 0}}),
           knownValues("constant/data", kInt, "constant int inner[] = {7, -8, 9};",
                       {{"answer", 42},
                        {"signs[2 * one]", -128},
                        {"grid[2 * one][3]", -12},
                        {"grid[one][one] + grid[0][one]", -2},
                        {"triples[one].z", 6},
                        {"parcels[2 * one].words[0] + parcels[one].tag", 6},
                        {"zeros[499 * one]", 0},
                        {"inner[one]", -8}}),
           knownValues("constant/strings_and_pointers", kInt, "",
                       {{"sizeof greeting", 7},
                        {"greeting[one]", 9},
                        {"greeting[3 * one]", 0},
                        {"greeting[4 * one] + greeting[5 * one]", 192},
                        {"\"literal\"[2 * one]", 't'},
                        {"names[2 * one][one]", 'w'},
                        {"corner[one]", 11},
                        {"corner - grid[2 * one]", 1}}),
           scatteredLookups()}};
}

constexpr const char* kGenericPreamble = R"(
typedef struct { uchar tag; uint words[3]; } Parcel;

uint bump(uint* word, uint by) { return *word += by; }
void copy(Parcel* to, const Parcel* from) { *to = *from; }
uint* larger(uint* a, uint* b) { return *a > *b ? a : b; }
)";

constexpr const char* kOneInEachSpace = R"(
  local uint near[2];
  uint mine[2] = {1, 2};
  near[0] = 10, near[1] = 20, scratch[0] = 100, scratch[1] = 200;
  uint* any[] = {scratch, near, mine, NULL};)";

// Where the spaces are one memory, to_global and its like can cast any pointer. So NULL is never demanded.
KernelBatch genericSpace() {
  return {"generic_space",
          {.needs = {"__opencl_c_generic_address_space"}, .language = 200, .preamble = kGenericPreamble},
          {knownValues("generic/chosen_at_run_time", kUint, kOneInEachSpace,
                       {{"bump(any[one - 1] + 1, 5)", 205},
                        {"bump(any[one] + 1, 5)", 25},
                        {"bump(any[one + 1] + 1, 5)", 7},
                        {"scratch[1] + near[1] + mine[1]", 237},
                        {"*larger(near, mine) = 0, near[0] + mine[0]", 1},
                        {"*larger(near, mine + one)", 7}}),
           knownValues("generic/conversions", kUint, kOneInEachSpace,
                       {{"to_global(any[one - 1])[1]", 200},
                        {"get_fence(any[one]) & ~(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE)", 0},
                        {"to_private(any[one + 1])[1]", 2},
                        {"to_local(any[one])[1]", 20},
                        {"((global uint*)any[one - 1])[1]", 200},
                        {"((private uint*)any[one + 1])[1]", 2},
                        {"any[one] == near", 1},
                        {"any[one] == any[one + 1]", 0},
                        {"any[one] != NULL", 1},
                        {"any[one + 2] == NULL", 1},
                        {"(local uint*)any[one + 2] == NULL", 1}}),
           knownValues("generic/structs_and_built_ins", kUint, R"(
        local Parcel near;
        Parcel mine = {1, {2, 3, 4}}, back;
        Parcel* far = (global Parcel*)scratch;
        copy(&near, &mine);
        copy(far + one, &near);
        copy(&back, far + 1);
        local float whole;
        float* part = &whole;
        uint* words = one ? (uint*)near.words : (uint*)mine.words;)",
                       {{"scratch[7]", 4},
                        {"back.tag + back.words[one]", 4},
                        {"4 * fract(5.25f * one, part)", 1},
                        {"whole", 5},
                        {"vload2(0, words + one).y", 4},
                        {"vstore2((uint2)(8, 9), 0, words), near.words[1]", 9}})}};
}

constexpr const char* kGlobalsPreamble = R"(
global uint unset[40];
global char letter = -3;
uint4 lanes = (uint4)(1, 2, 3, 4);
static global struct { uchar tag; float reals[2]; } records[2] = {{1, {2.5f}}, {3, {4, 5}}};
global uint row[] = {10, 20, 30};
global uint* global middle = &row[1];

global uint totals[64];
uint calls(bool reset) {
  static global uint count;
  return count = reset ? 0 : count + 1;
}
)";

// The first launch sets all that the later ones read, as a retry may find the program used.
TableKernel keptBetweenLaunches() {
  const auto text = [] {
    return KernelText{{"global uint* out", "uint launch"}, R"(
      size_t me = get_global_id(0), slot = (me + launch) % 64;
      out[me] = totals[slot] = launch == 0 ? me : 3 * totals[slot] + launch;
      if (me == 0) out[64] = calls(launch == 0);)"};
  };
  return {"global/kept_between_launches", text, [](const BuiltKernel& built) {
            auto totals = iota<cl_uint>(64);
            for (cl_uint launch = 0; launch < 3; ++launch) {
              auto out = poisoned<cl_uint>(65);
              built.launch().global(64).run(out, launch);
              for (cl_uint& total : totals) total = launch == 0 ? total : 3 * total + launch;
              EXPECT_THAT(out,
                          HasValues([&](size_t i) { return i == 64 ? launch : totals[(i + launch) % 64]; },
                                    "program-scope variables"));
            }
          }};
}

KernelBatch globalVariables() {
  return {
      "global_variables",
      {.needs = {"__opencl_c_program_scope_global_variables"}, .language = 200, .preamble = kGlobalsPreamble},
      {knownValues("global/initial_values", kInt, "",
                   {{"unset[39 * one]", 0},
                    {"letter", -3},
                    {"lanes.z", 3},
                    {"2 * records[one - 1].reals[0] + records[0].reals[one]", 5},
                    {"records[one].tag + records[one].reals[1]", 8}}),
       knownValues("global/initial_pointers", kInt, "", {{"middle[one]", 30}, {"middle - row", 1}}),
       keptBetweenLaunches()}};
}

CLGATE_SUITE(AddressSpaces, KernelTableCase,
             kernelTable("language", KernelTable({namedSpaces(), genericSpace(), globalVariables()})));
TEST_P(AddressSpaces, Kernel) { runKernel(); }

}  // namespace
}  // namespace clgate::language
