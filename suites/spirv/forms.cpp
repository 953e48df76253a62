// Valid SPIR-V that clang does not emit, and other producers do. Each kernel of spirv/forms/ takes a pointer
// for each result, and then the uints a and b.
#include <bit>

#include "fixtures/trace/kernel_results.hpp"
#include "suites/suite.hpp"

namespace clgate::spirv_cases {
namespace {

using Words = std::vector<cl_uint>;

struct ModuleForm {
  const char* name;
  // What gives each result.
  std::vector<const char*> instructions;
  Words (*expected)(cl_uint a, cl_uint b);
};

template <class... Values>
Words words(Values... values) {
  return {static_cast<cl_uint>(values)...};
}

int64_t signedWord(cl_uint word) { return static_cast<cl_int>(word); }

// With the sign of the divisor.
int64_t floored(int64_t dividend, int64_t divisor) { return (dividend % divisor + divisor) % divisor; }

cl_uint roundedUp(cl_uint whole) {
  const auto nearest = static_cast<float>(whole);
  return std::bit_cast<cl_uint>(nearest < static_cast<double>(whole) ? std::nextafter(nearest, HUGE_VALF)
                                                                     : nearest);
}

cl_uint laneAfterStore(Words lanes, cl_uint to, cl_uint value, cl_uint from) {
  lanes[to % 4] = value;
  return lanes[from % 4];
}

const std::vector<ModuleForm> kModuleForms{
    {"phi_loop",
     {"the first OpPhi", "the second OpPhi", "the third OpPhi"},
     [](cl_uint a, cl_uint b) {
       return words(a % 2 == 0 ? a : b, a % 2 == 0 ? b : a, (a % 8 + 1) / 2 * a + a % 8 / 2 * b);
     }},
    {"wide_switch",
     {"OpSwitch"},
     [](cl_uint a, cl_uint b) {
       if (a <= 1 && b <= 1 && a + b > 0) return words(10 * (a + b));
       return words((a & b) == UINT32_MAX ? 30 : b);
     }},
    {"aggregate_values",
     {"OpCompositeInsert", "OpCompositeConstruct", "OpConstantNull"},
     [](cl_uint, cl_uint b) { return words(b, 9, 0); }},
    {"vector_construct",
     {"OpCompositeConstruct"},
     [](cl_uint a, cl_uint b) { return words(words(b, a, b, 7)[a % 4]); }},
    {"vector_shuffle",
     {"OpVectorShuffle"},
     [](cl_uint a, cl_uint b) { return words(laneAfterStore(words(6, b, 1, 5), b, a, a)); }},
    {"signed_arithmetic",
     {"OpSMod", "OpSMod with a negative divisor", "OpSNegate", "OpNot"},
     [](cl_uint a, cl_uint b) {
       return words(floored(signedWord(a), 7), floored(signedWord(a), -7), -(b | 1), ~b);
     }},
    {"carries",
     {"OpIAddCarry", "OpIAddCarry's carry", "OpISubBorrow", "OpISubBorrow's borrow"},
     [](cl_uint a, cl_uint b) { return words(a + b, a + b < a, a - b, a < b); }},
    {"extended_products",
     {"OpUMulExtended", "OpUMulExtended's high word", "OpSMulExtended's high word"},
     [](cl_uint a, cl_uint b) {
       return words(a * b, uint64_t{a} * b >> 32, signedWord(a) * signedWord(b) >> 32);
     }},
    {"real_arithmetic",
     {"OpFMod", "OpFRem", "OpVectorTimesScalar"},
     [](cl_uint a, cl_uint) {
       const int x = static_cast<int>(a % 256) - 128;
       return words(floored(x, 8), x % 8, 3 * x);
     }},
    {"boolean_vectors",
     {"OpAny", "OpAll", "OpSelect"},
     [](cl_uint a, cl_uint b) { return words(a != b, b < a, std::max(a, b)); }},
    {"private_memory",
     {"OpCopyMemory", "OpPtrAccessChain"},
     [](cl_uint a, cl_uint b) {
       return words(laneAfterStore({5, 6, 7, 8}, a, b, b), laneAfterStore({5, 6, 7, 8}, a, a, 2));
     }},
    {"decoration_groups",
     {"a group's first FPRoundingMode", "a group's second FPRoundingMode", "a group's SaturatedConversion"},
     [](cl_uint a, cl_uint b) { return words(roundedUp(a), roundedUp(b), std::min(a, 255U)); }},
    {"constant_operations",
     {"OpSpecConstantOp", "an array of a specialized length"},
     [](cl_uint a, cl_uint b) { return words(15 * a, b); }},
    {"later_functions",
     {"a returned struct's first member", "a returned struct's second member"},
     [](cl_uint a, cl_uint b) { return words(a + b, a + 2 * b); }},
    {"bare_built_in", {"GlobalSize"}, [](cl_uint a, cl_uint) { return words(a + 1); }},
    {"debug_names", {"OpISub"}, [](cl_uint a, cl_uint b) { return words(3 * a - b); }},
};

constexpr std::array<cl_uint, 8> kFormOperands{0, 1, 2, 0x7B, 0x1000005, 0x7FFFFFFE, 0x80000000, 0xFFFFFFFF};

CLGATE_SUITE(ModuleForms, TableCase<ModuleForm>,
             Matrix("spirv/{row}/{path}").rows(kModuleForms).paths({BuildPath::il}));

TEST_P(ModuleForms, Computes) {
  Launch launch = kernel(fmt::format("forms/{}.spvasm", row().name));
  std::vector<Mismatches> mismatches;
  for (const char* instruction : row().instructions)
    mismatches.emplace_back(instruction, kFormOperands.size() * kFormOperands.size(), Where::current());
  size_t launched = 0;
  for (const cl_uint a : kFormOperands) {
    for (const cl_uint b : kFormOperands) {
      const HelperCalls helperCalls;
      const Words expected = row().expected(a, b);
      std::vector<Words> results(expected.size(), poisoned<cl_uint>(1));
      for (Words& result : results) launch.with(result);
      launch.run(a, b);
      for (size_t i = 0; i < expected.size(); ++i) {
        if (results[i][0] == expected[i]) continue;
        mismatches.at(i).add(launched, std::as_bytes(std::span(results[i])),
                             errorOf(results[i][0], expected[i]), [&] {
                               return fmt::format("with a = {:#x} and b = {:#x} is {:#x}, expected {:#x}", a,
                                                  b, results[i][0], expected[i]);
                             });
        trace::rejectValue(kUint, std::as_bytes(std::span(results[i])), 0, expected[i]);
        if (trace::active) return void(mismatches.at(i).report());
      }
      ++launched;
    }
  }
  for (const Mismatches& found : mismatches) found.report();
}

}  // namespace
}  // namespace clgate::spirv_cases
