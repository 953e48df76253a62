// Loops of more passes than 16 or 24 bits count. Some drivers end a loop early to protect the device.
#include "suites/suite.hpp"

namespace clgate::scale_cases {
namespace {

constexpr size_t kLoopItems = 8;

// Statements that do `STEP(n)` for each n below `passes + extra * id`, in order.
struct LoopForm {
  const char* name;
  const char* statements;
  cl_uint passes = 200000;
  cl_uint extra = 0;
  Tier tier = Tier::gate;
};

constexpr const char* kCountedLoop = "for (uint n = 0; n < passes; ++n) STEP(n);";

constexpr auto kLoopForms = std::to_array<LoopForm>({
    {"counted", kCountedLoop},
    {"constant_count", "for (uint n = 0; n < 200000; ++n) STEP(n);"},
    {"count_differs_by_item", "uint n = 0; do STEP(n); while (++n < passes + 9001 * id);", 30000, 9001},
    {"break_and_continue",
     "for (uint n = 0, odd = 0;; odd ^= 1) { if (odd) continue; STEP(n); if (++n == passes) break; }"},
    // No single loop is long, but a driver may count the passes of all of them together.
    {"nested",
     "for (uint i = 0; i < passes / 2000; ++i) for (uint j = 0; j < passes / 5000; ++j) "
     "for (uint k = 0; k < passes / 4000; ++k) STEP((i * 40 + j) * 50 + k);"},
    {"one_after_another",
     "uint n = 0; for (; n < passes / 4; ++n) STEP(n); for (; n < passes / 2; ++n) STEP(n); "
     "for (; n < passes / 4 * 3; ++n) STEP(n); for (; n < passes; ++n) STEP(n);"},
    {"with_barriers",
     "local uint tile[8]; for (uint n = 0; n < passes; ++n) { tile[id] = n + id; "
     "barrier(CLK_LOCAL_MEM_FENCE); "
     "STEP(tile[7 - id] - (7 - id)); barrier(CLK_LOCAL_MEM_FENCE); }",
     70000},
    {"with_atomics", "out[id] = 0; for (uint n = 0; n < passes; ++n) STEP(atomic_inc(out + id));", 70000},
    {"counter_across_31_bits",
     "const uint first = 0x80000000u - passes / 2; for (uint n = first; n < first + passes; ++n) STEP(n - "
     "first);"},
    {"counter_across_32_bits",
     "const ulong first = 0x100000000UL - passes / 2; "
     "for (ulong n = first; n < first + passes; ++n) STEP((uint)(n - first));"},
    {"past_20_bits", kCountedLoop, (1 << 20) + 77},
    {"past_24_bits", kCountedLoop, (1 << 24) + 77, 0, Tier::nightly},
});

// A program for each form, so that a compiler that fails on one does not hide the others.
Launch loopKernel(const LoopForm& form) {
  const auto text = fmt::format(
      "#define STEP(n) x = (x ^ (x >> 7)) * 69069u + (n)\n"
      "kernel void loop(global uint* out, uint passes) {{\n"
      "  const uint id = get_global_id(0);\n  uint x = id;\n  {}\n  out[id] = x;\n}}\n",
      form.statements);
  return kernel(program(Source{text}, {{"loop", 2}}));
}

CLGATE_SUITE(LongLoops, TableCase<LoopForm>, Matrix("scale/loop/{row}").rows(kLoopForms));

TEST_P(LongLoops, RunsEveryPass) {
  const LoopForm& form = row();
  if (std::string_view(form.statements).find("ulong") != std::string_view::npos) require("int64");
  auto out = poisoned<cl_uint>(kLoopItems);
  loopKernel(form).global(kLoopItems).local(kLoopItems).run(out, form.passes);
  const auto expected = [&](cl_uint id) {
    const cl_uint passes = form.passes + form.extra * id;
    cl_uint x = id;
    for (cl_uint n = 0; n < passes; ++n) x = (x ^ (x >> 7)) * 69069U + n;
    return x;
  };
  EXPECT_THAT(out, HasValues(expected, "a long loop"));
}

}  // namespace
}  // namespace clgate::scale_cases
