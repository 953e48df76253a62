// An optimization or math option takes only the liberties that it names, and only in its own build.
#include "fixtures/objects/answer_program.hpp"
#include "fixtures/objects/info.hpp"
#include "fixtures/tables/column.hpp"
#include "fixtures/trace/kernel_results.hpp"
#include "suites/suite.hpp"

namespace clgate::language {
namespace {

enum Liberty : unsigned {
  kNoLiberty = 0,
  kContract = 1,
  kSignedZeros = 2,
  kSubnormals = 4,
  kNonFinite = 8,
  kRounding = 16,
  kShortConstants = 32,
  kFastMacro = 64,
  kUnsafe = kContract | kSignedZeros | kSubnormals | kRounding,
  kFastMath = kUnsafe | kNonFinite | kFastMacro,
};

// An expression that an optimizer would simplify if it could.
struct Temptation {
  const char* expression;
  double expected;
  // With any of these, the result is open.
  unsigned openWith;
  // What the float version needs.
  const char* needs = "compiler";
};

std::vector<Temptation> temptationsFor(const Scalar& type, unsigned liberties) {
  const int half = (type.precision + 1) / 2;
  const bool shortTenth = type == kFloat || (liberties & kShortConstants) != 0;
  return {
      {"(one + one) * 3 + 1", 7, kNoLiberty},
      {"IS_FAST", (liberties & kFastMacro) != 0 ? 1.0 : 0.0, kNoLiberty},
      {"TENTH == 0.1f", shortTenth ? 1.0 : 0.0, kNoLiberty},
      {"one * TENTH", 0.1, kShortConstants},
      {"(one + big) - big", 0, kRounding},
      {"(big * 0.5f + near) - big * 0.5f == near", 0, kRounding},
      {"near * near - square", 0, kContract | kRounding},
      {"fma(near, near, -square)", std::ldexp(1.0, -2 * half), kRounding, "full_profile"},
      {"minus_zero + 0.0f", 0.0, kSignedZeros},
      {"0.0f - zero", 0.0, kSignedZeros},
      {"-one * 0.0f", -0.0, kSignedZeros},
      {"smallest * 0.5f", std::ldexp(0.5, type.minExponent()), kSubnormals, "fp32_denormals"},
      {"subnormal * big", std::ldexp(1.0, type.minExponent() + type.precision), kSubnormals,
       "fp32_denormals"},
      {"subnormal > 0", 1, kSubnormals, "fp32_denormals"},
      {"isnan(not_a_number)", 1, kNonFinite, "fp32_inf_nan"},
      {"not_a_number != not_a_number", 1, kNonFinite, "fp32_inf_nan"},
      {"!(not_a_number < one) && !(not_a_number >= one)", 1, kNonFinite, "fp32_inf_nan"},
      {"isinf(infinite)", 1, kNonFinite, "fp32_inf_nan"},
      {"isnan(infinite - infinite)", 1, kNonFinite, "fp32_inf_nan"},
      {"isnan(infinite * 0.0f)", 1, kNonFinite, "fp32_inf_nan"},
  };
}

struct Operand {
  const char* name;
  double value;
};

// `near` squared is `square`, but for a last bit that only a fused operation keeps.
std::vector<Operand> operandsOf(const Scalar& type, unsigned liberties) {
  const int half = (type.precision + 1) / 2;
  const bool finite = (liberties & kNonFinite) != 0;
  return {{"one", 1},
          {"zero", 0.0},
          {"minus_zero", -0.0},
          {"big", std::ldexp(1.0, type.precision + 1)},
          {"near", 1 + std::ldexp(1.0, -half)},
          {"square", 1 + std::ldexp(1.0, 1 - half)},
          {"smallest", std::ldexp(1.0, type.minExponent())},
          {"subnormal", std::ldexp(0.5, type.minExponent())},
          {"not_a_number", finite ? 2 : std::nan("")},
          {"infinite", finite ? 3 : HUGE_VAL}};
}

std::vector<Scalar> temptedTypes() {
  return device().has("fp64") ? std::vector{kFloat, kDouble} : std::vector{kFloat};
}

// A kernel `name` with a block for each type. Its text is the same under every option.
std::string temptingText(const std::string& name) {
  std::string text = R"(
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#pragma OPENCL FP_CONTRACT OFF
#ifdef __FAST_RELAXED_MATH__
#define IS_FAST 1
#else
#define IS_FAST 0
#endif
)";
  std::vector<std::string> parameters;
  std::string body;
  for (const Scalar& type : temptedTypes()) {
    parameters.push_back(fmt::format("global {0}* {0}s", type.name));
    body += fmt::format("#undef TENTH\n#define TENTH {}\n{{\nconst {} ", type == kFloat ? "0.1f" : "0.1",
                        type.name);
    std::vector<std::string> loads;
    for (const Operand& operand : operandsOf(type, kNoLiberty)) {
      loads.push_back(fmt::format("{} = *{}s++", operand.name, type.name));
    }
    body += fmt::format("{};\n", fmt::join(loads, ", "));
    for (const Temptation& temptation : temptationsFor(type, kNoLiberty)) {
      body += fmt::format("*{}s++ = {};\n", type.name, temptation.expression);
    }
    body += "}\n";
  }
  return text + fmt::format("kernel void {}({}) {{\n{}}}\n", name, fmt::join(parameters, ", "), body);
}

void expectResisted(const cl::Program& made, const std::string& name, unsigned liberties,
                    const std::string& build) {
  Launch launch(made, name);
  const auto types = temptedTypes();
  std::vector<Column> buffers(types.size());
  for (size_t t = 0; t < types.size(); ++t) {
    std::vector<Bits> values;
    for (const Operand& operand : operandsOf(types[t], liberties))
      values.push_back(types[t].nearest(operand.value));
    buffers[t] = packed(types[t], values, temptationsFor(types[t], liberties).size());
    launch.with(buffers[t].bytes);
  }
  launch.run();
  for (size_t t = 0; t < types.size(); ++t) {
    const Scalar& type = types[t];
    size_t at = operandsOf(type, liberties).size();
    for (const Temptation& temptation : temptationsFor(type, liberties)) {
      const Bits actual = buffers[t][at++];
      const Bits expected = type.nearest(temptation.expected);
      if (actual == expected || (temptation.openWith & liberties) != 0) continue;
      if (type == kFloat && !device().has(temptation.needs)) continue;
      if (type == kFloat) trace::assumeCapability(temptation.needs, true);
      failValue(buffers[t], at - 1, expected,
                fmt::format("{}: {} in {}", build, temptation.expression, type.name),
                fmt::format("{}: wrong {} from {}", build, type.name, temptation.expression),
                build + ": a liberty that was not given");
    }
  }
}

struct MathOption {
  const char* name;
  std::string option;
  unsigned liberties;
  const char* needs = "compiler";
};

// Finite math may break the numerical requirements, but the specification says that it keeps signed zeros.
const std::vector<MathOption> kMathOptions{
    {"opt_disable", "-cl-opt-disable", kNoLiberty},
    {"mad_enable", "-cl-mad-enable", kContract},
    {"no_signed_zeros", "-cl-no-signed-zeros", kSignedZeros},
    {"denorms_are_zero", "-cl-denorms-are-zero", kSubnormals},
    {"single_precision_constant", "-cl-single-precision-constant", kShortConstants},
    {"exact_divide_sqrt", "-cl-fp32-correctly-rounded-divide-sqrt", kNoLiberty, "fp32_exact_divide_sqrt"},
    {"finite_math_only", "-cl-finite-math-only", kNonFinite | kRounding | kSubnormals},
    {"unsafe_math", "-cl-unsafe-math-optimizations", kUnsafe | kNonFinite},
    {"fast_relaxed_math", "-cl-fast-relaxed-math", kFastMath},
};

CLGATE_SUITE(MathOptions, TableCase<MathOption>, Matrix("language/option/{row}").rows(kMathOptions));

// The two builds have one source, which no other case has.
TEST_P(MathOptions, StayInTheirBuild) {
  require(row().needs);
  const std::string text = temptingText(row().name);
  expectResisted(built(unbuiltProgram(text), row().option), row().name, row().liberties,
                 "with " + row().option);
  expectResisted(built(unbuiltProgram(text)), row().name, kNoLiberty,
                 "in a build after one with " + row().option);
  const volatile float smallest = std::numeric_limits<float>::min();
  expectRule(smallest / 2 > 0, row().option + " makes the application's thread flush subnormals");
}

CLGATE_SUITE(OptionPromises, Case, Matrix("language/option/{case}"));

TEST_P(OptionPromises, None) {
  expectResisted(built(unbuiltProgram(temptingText("plain"))), "plain", kNoLiberty, "without options");
}

TEST_P(OptionPromises, Rebuilt) {
  const cl::Program made = built(unbuiltProgram(temptingText("rebuilt")), "-cl-fast-relaxed-math");
  expectResisted(built(made), "rebuilt", kNoLiberty, "in a rebuild without -cl-fast-relaxed-math");
}

TEST_P(OptionPromises, LinkedBesideFastMath) {
  const cl::Program both = linked({compiled(unbuiltProgram(temptingText("fast")), "-cl-fast-relaxed-math"),
                                   compiled(unbuiltProgram(temptingText("strict")))});
  expectResisted(both, "fast", kFastMath, "in an object with -cl-fast-relaxed-math");
  expectResisted(both, "strict", kNoLiberty, "beside an object with -cl-fast-relaxed-math");
}

// The forms that optimizers turn into reciprocals.
TEST_P(OptionPromises, ExactDivisionForms) {
  require("fp32_exact_divide_sqrt");
  require("fp32_round_to_nearest");
  const Source source{R"(
    kernel void divisions(global float4* out, global const float* in) {
      float x = in[get_global_id(0)];
      out[get_global_id(0)] = (float4)(x / 10.0f, 1.0f / x, x / in[0], 1.0f / sqrt(x));
    })"};
  const auto in = seeded<cl_float>(2000, 1, 1 << 24);
  auto out = poisoned<cl_float>(4 * in.size());
  kernel(program(source, {{"divisions", 2}}, "-cl-fp32-correctly-rounded-divide-sqrt"))
      .global(in.size())
      .run(out, in);
  EXPECT_THAT(out, HasValues(
                       [&](size_t i) {
                         const float x = in[i / 4];
                         return std::array{x / 10, 1 / x, x / in[0], 1 / std::sqrt(x)}.at(i % 4);
                       },
                       "division with -cl-fp32-correctly-rounded-divide-sqrt"));
}

}  // namespace
}  // namespace clgate::language
