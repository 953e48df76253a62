// as_type between each pair of types of one size.
#include "fixtures/tables/elementwise.hpp"
#include "fixtures/trace/kernel_results.hpp"

namespace clgate::reinterpret_cases {
namespace {

// The result is defined between equal numbers of lanes, and from four lanes to three.
Elementwise reinterpretation(const Scalar& from, const Scalar& to) {
  const LaneCheck sameBits = [=](const Tuple& in, const Tuple& out) -> std::optional<WrongResult> {
    trace::noteRight(in[0]);
    if (out[0] == in[0]) return std::nullopt;
    return WrongResult{fmt::format("expected the bits {:#x}, not {:#x}", in[0], out[0])};
  };
  const auto function = fmt::format("as_{}", to.name);
  return {{from},
          {to},
          {{function, "r = " + function + "#(a);", sameBits},
           {function + " of four lanes",
            fmt::format("r = {}3(({}4)(a, a.x));", function, from.name),
            sameBits,
            {3}}},
          [=](std::vector<Tuple>& tuples) {
            for (Tuple& in : tuples) in[0] = to.quieted(in[0]);
          }};
}

KernelTable reinterpretationTable() {
  KernelTable table;
  for (const Scalar& from : kScalarTypes) {
    for (const Scalar& to : kScalarTypes) {
      if (from.bits != to.bits) continue;
      // A device with doubles has longs.
      addKernel(table, "bits", {from.isReal() ? from : to}, {.preamble = kNoVectorizing},
                elementwise(fmt::format("{}_as_{}", from.name, to.name),
                            [=] { return reinterpretation(from, to); }));
    }
  }
  return table;
}

CLGATE_SUITE(Reinterpretations, KernelTableCase, kernelTable("reinterpret", reinterpretationTable()));
TEST_P(Reinterpretations, Kernel) { runKernel(); }

}  // namespace
}  // namespace clgate::reinterpret_cases
