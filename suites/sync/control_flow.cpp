// Barriers among branches, loops and exits. With these arguments, a whole group reaches each or none does.
#include <bit>

#include "fixtures/tables/kernel_table.hpp"
#include "suites/suite.hpp"

namespace clgate::sync_cases {
namespace {

constexpr cl_uint kItems = 24;
constexpr cl_uint kGroups = 4;
constexpr cl_uint kTurns = 3;

// What a reference knows of one work-item.
struct Item {
  std::span<const cl_uint> inputs;
  cl_uint group;
  cl_uint me;

  cl_uint own() const { return inputs[me]; }
  cl_uint ahead(cl_uint steps) const { return inputs[(me + steps) % kItems]; }
};

constexpr const char* kFlowPreamble = R"(
#define ITEMS 24

// Gives the value of the item that is `steps` ahead.
uint pass_on(local uint* ring, uint value, uint steps) {
  ring[get_local_id(0)] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  value = ring[(get_local_id(0) + steps) % ITEMS];
  barrier(CLK_LOCAL_MEM_FENCE);
  return value;
})";

struct Flow {
  const char* name;
  // Sets out[at]. The argument `limit` is ITEMS, which the compiler cannot know.
  const char* body;
  cl_uint (*expected)(const Item&);
  std::array<cl_uint, 3> local{kItems, 1, 1};
};

const auto kFlows = std::to_array<Flow>({
    {"guarded_exit", R"(
       ring[me] = own;
       out[at] = 1;
       barrier(CLK_LOCAL_MEM_FENCE);
       if (own % 3 == 0) {
         uint from = own % ITEMS;
         if (from >= limit) return;
         out[at] += ring[from];
       }
       barrier(CLK_GLOBAL_MEM_FENCE);
       out[at] *= 3;)",
     [](const Item& item) { return 3 * (item.own() % 3 == 0 ? 1 + item.inputs[item.own() % kItems] : 1); }},
    {"guarded_break", R"(
       uint sum = 0;
       for (uint turn = 0; turn < turns; ++turn) {
         uint got = pass_on(ring, own, turn);
         if (got % 2 == 0) continue;
         if (got % ITEMS >= limit) break;
         sum += got;
       }
       out[at] = sum;)",
     [](const Item& item) {
       cl_uint sum = 0;
       for (cl_uint turn = 0; turn < kTurns; ++turn) sum += item.ahead(turn) % 2 * item.ahead(turn);
       return sum;
     }},
    {"group_exit", R"(
       out[at] = 7;
       if (group == 1) return;
       out[at] = pass_on(ring, own, 1);
       if (group == 2) return;
       out[at] += pass_on(ring, own, 2);)",
     [](const Item& item) {
       return item.group == 1 ? 7 : item.ahead(1) + (item.group == 2 ? 0 : item.ahead(2));
     }},
    {"both_branches", R"(
       uint got = 5 * own;
       if (group % 2 == 0) {
         got += pass_on(ring, own, 1);
       } else {
         got -= pass_on(ring, own, 2);
       }
       out[at] = got ^ own;)",
     [](const Item& item) {
       return (5 * item.own() + (item.group % 2 == 0 ? item.ahead(1) : -item.ahead(2))) ^ item.own();
     }},
    {"switch", R"(
       uint got = own;
       switch (group) {
         case 0: got = pass_on(ring, got, 1);
         case 2: got = pass_on(ring, got, 4); break;
         case 3: break;
         default: got = pass_on(ring, got, 9);
       }
       out[at] = got - 2 * own;)",
     [](const Item& item) {
       return item.ahead(std::array{5, 9, 4, 0}.at(item.group)) - 2 * item.own();
     }},
    // The first group makes no trip.
    {"nested_loops", R"(
       uint sum = own;
       for (uint outer = 0; outer < group; ++outer) {
         for (uint inner = 0; inner < limit; ++inner) {
           if (inner == outer) continue;
           sum = 3 * sum + pass_on(ring, own, outer + inner);
           if (inner >= turns) break;
         }
       }
       out[at] = sum;)",
     [](const Item& item) {
       cl_uint sum = item.own();
       for (cl_uint outer = 0; outer < item.group; ++outer) {
         for (cl_uint inner = 0; inner <= kTurns; ++inner) {
           if (inner != outer) sum = 3 * sum + item.ahead(outer + inner);
         }
       }
       return sum;
     }},
    {"until_all_are_done", R"(
       uint rest = own >> 8 * group, rounds = 0;
       do {
         barrier(CLK_LOCAL_MEM_FENCE);
         if (me == 0) ring[0] = 0;
         barrier(CLK_LOCAL_MEM_FENCE);
         rest /= 16;
         if (rest != 0) atomic_inc(ring);
         barrier(CLK_LOCAL_MEM_FENCE);
       } while (++rounds < limit && ring[0] != 0);
       out[at] = own + rounds;)",
     [](const Item& item) -> cl_uint {
       return item.own() + (std::bit_width(std::ranges::max(item.inputs) >> 8 * item.group | 1) + 3) / 4;
     }},
    {"uneven_work_between", R"(
       uint sum = 0;
       for (uint turn = 0; turn < turns; ++turn) {
         ring[me] = own + turn;
         barrier(CLK_LOCAL_MEM_FENCE);
         for (uint i = 0; i < own % ITEMS; ++i) sum += ring[i];
         barrier(CLK_LOCAL_MEM_FENCE);
       }
       out[at] = sum;)",
     [](const Item& item) {
       cl_uint sum = 0;
       for (cl_uint i = 0; i < item.own() % kItems; ++i)
         sum += kTurns * item.inputs[i] + kTurns * (kTurns - 1) / 2;
       return sum;
     }},
    // The load has the same address on every turn and in every item.
    {"broadcast_in_loop", R"(
       uint sum = 0;
       for (uint turn = 0; turn < turns; ++turn) {
         if (me == 5 * turn + 1) ring[0] = own;
         barrier(CLK_LOCAL_MEM_FENCE);
         sum = sum * own + ring[0];
         barrier(CLK_LOCAL_MEM_FENCE);
       }
       out[at] = sum;)",
     [](const Item& item) {
       return (item.inputs[1] * item.own() + item.inputs[6]) * item.own() + item.inputs[11];
     }},
    {"uneven_tree", R"(
       ring[me] = own;
       for (uint left = limit; left > 1; left = (left + 1) / 2) {
         barrier(CLK_LOCAL_MEM_FENCE);
         if (me < left / 2) ring[me] += ring[left - 1 - me];
       }
       barrier(CLK_LOCAL_MEM_FENCE);
       out[at] = ring[0] - own;)",
     [](const Item& item) { return std::reduce(item.inputs.begin(), item.inputs.end()) - item.own(); }},
    {"private_aggregates", R"(
       struct { uchar low; uint seen[4]; } held = {own, {0}};
       for (uint turn = 0; turn < 4; ++turn) held.seen[(turn + own) % 4] = pass_on(ring, own, turn);
       out[at] = held.seen[me % 4] + held.low;)",
     [](const Item& item) { return item.ahead((item.me - item.own()) % 4) + item.own() % 256; }},
    {"pointers", R"(
       uint even = 1, odd = 2;
       uint* mine = own % 2 == 0 ? &even : &odd;
       local uint* theirs = ring + (me + 7) % ITEMS;
       global uint* result = out + at;
       ring[me] = own;
       barrier(CLK_LOCAL_MEM_FENCE);
       *mine = *theirs;
       barrier(CLK_LOCAL_MEM_FENCE);
       *theirs = own;
       barrier(CLK_LOCAL_MEM_FENCE);
       *result = 3 * even + odd + ring[me];)",
     [](const Item& item) {
       return (item.own() % 2 == 0 ? 3 * item.ahead(7) + 2 : 3 + item.ahead(7)) + item.ahead(kItems - 7);
     }},
    {"global_memory", R"(
       out[at] = ring[me] = own;
       barrier(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE);
       uint got = out[at - me + (me + 1) % ITEMS];
       barrier(CLK_GLOBAL_MEM_FENCE);
       out[at] = 0;
       barrier(CLK_GLOBAL_MEM_FENCE);
       out[at - me + (me + 2) % ITEMS] += got - ring[me];)",
     [](const Item& item) { return item.ahead(kItems - 1) - item.ahead(kItems - 2); }},
    // Each held value looks cheap to compute again after the barriers, from memory that has changed.
    {"rearranged_arithmetic", R"(
       ring[me] = own;
       barrier(CLK_LOCAL_MEM_FENCE);
       bool larger = ring[me ^ 1] > own;
       uchar narrow = ring[ITEMS - 1 - me] + 200;
       uint scaled = (ring[(5 * me + 3) % ITEMS] + me) * 12;
       barrier(CLK_LOCAL_MEM_FENCE);
       ring[me] = ~own;
       barrier(CLK_LOCAL_MEM_FENCE);
       out[at] = (scaled - 12 * me) + (larger ? narrow : ring[me ^ 1]);)",
     [](const Item& item) {
       const cl_uint partner = item.inputs[item.me ^ 1];
       return 12 * item.inputs[(5 * item.me + 3) % kItems] +
              (partner > item.own() ? (item.inputs[kItems - 1 - item.me] + 200) % 256 : ~partner);
     }},
    {"three_dimensions",
     R"(
       ring[me] = own;
       barrier(CLK_LOCAL_MEM_FENCE);
       uint got = ring[(get_local_id(0) * 3 + get_local_id(1)) * 2 + get_local_id(2)];
       barrier(CLK_LOCAL_MEM_FENCE);
       ring[me] = got;
       barrier(CLK_LOCAL_MEM_FENCE);
       out[at] = ring[me] + own * get_local_id(1) + get_local_id(2);)",
     [](const Item& item) {
       const cl_uint y = item.me / 4 % 3;
       const cl_uint z = item.me / 12;
       return item.inputs[(item.me % 4 * 3 + y) * 2 + z] + item.own() * y + z;
     },
     {4, 3, 2}},
});

KernelText flowText(const Flow& flow) {
  const char* me =
      flow.local[0] == kItems
          ? "get_local_id(0)"
          : "(get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0)";
  return {{"global uint* out", "global const uint* in", "uint turns", "uint limit"},
          fmt::format("local uint ring[ITEMS];\n"
                      "const uint me = {}, group = get_group_id(0), at = group * ITEMS + me, own = in[at];{}",
                      me, flow.body)};
}

void checkFlow(const Flow& flow, const BuiltKernel& built) {
  for (uint64_t seed = 1; seed <= (built.thorough ? 16U : 1U) && journal::entries().failures.empty();
       ++seed) {
    const auto in = seeded<cl_uint>(kItems * kGroups, 0, UINT32_MAX, seed);
    auto out = poisoned<cl_uint>(in.size());
    const auto [x, y, z] = flow.local;
    built.launch().global(x * kGroups, y, z).local(x, y, z).run(out, in, kTurns, kItems);
    EXPECT_THAT(out, HasValues(
                         [&](cl_uint at) {
                           return flow.expected(
                               {std::span(in).subspan(at - at % kItems, kItems), at / kItems, at % kItems});
                         },
                         fmt::format("barriers with {}", flow.name)));
  }
}

KernelTable flowTable() {
  KernelBatch batch{"flow", {.preamble = kFlowPreamble}};
  for (const Flow& flow : kFlows) {
    batch.kernels.push_back(tableKernel(fmt::format("flow/{}", flow.name), flowText, checkFlow, flow));
  }
  return {batch};
}

CLGATE_SUITE(BarrierFlow, KernelTableCase, kernelTable("sync", flowTable()));
TEST_P(BarrierFlow, Kernel) { runKernel(); }

}  // namespace
}  // namespace clgate::sync_cases
