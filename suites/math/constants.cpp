// "Floating-point Macros and Pragmas": the value and type of each limit and mathematical constant.
#include <numbers>

#include "fixtures/journal/journal.hpp"
#include "fixtures/tables/math_kernels.hpp"
#include "fixtures/trace/kernel_results.hpp"

namespace clgate::math {
namespace {

struct Constant {
  std::string expression;
  Accepted accepted;
  // Its value must be known to the preprocessor too.
  bool inDirective = false;
};

std::vector<Constant> constantsOf(const Scalar& type) {
  const std::string prefix = type == kHalf ? "HALF_" : type == kFloat ? "FLT_" : "DBL_";
  const std::string suffix = type == kHalf ? "_H" : type == kFloat ? "_F" : "";
  std::vector<Constant> constants;
  const auto whole = [&](const char* name, Exact value) {
    constants.push_back({prefix + name, {value}, true});
  };
  const auto real = [&](const std::string& name, Exact value, double ulps = kRounded) {
    constants.push_back({name, {value, ulps}});
    constants.push_back({"sizeof(" + name + ")", {static_cast<Exact>(type.bytes())}});
  };

  whole("DIG", std::floor(-std::log10(epsilon(type))));
  whole("MANT_DIG", type.precision);
  whole("MAX_10_EXP", std::floor(std::log10(largestFinite(type))));
  whole("MAX_EXP", type.maxExponent() + 1);
  whole("MIN_10_EXP", std::ceil(std::log10(smallestNormal(type))));
  whole("MIN_EXP", type.minExponent() + 1);
  if (type != kDouble) whole("RADIX", 2);
  real(prefix + "MAX", largestFinite(type));
  real(prefix + "MIN", smallestNormal(type));
  real(prefix + "EPSILON", epsilon(type));

  // "Accurate within the precision of the type" admits the number on either side.
  using namespace std::numbers;
  const std::vector<std::pair<std::string, Exact>> numbers{{"M_E", e_v<Exact>},
                                                           {"M_LOG2E", log2e_v<Exact>},
                                                           {"M_LOG10E", log10e_v<Exact>},
                                                           {"M_LN2", ln2_v<Exact>},
                                                           {"M_LN10", ln10_v<Exact>},
                                                           {"M_PI", pi_v<Exact>},
                                                           {"M_PI_2", pi_v<Exact> / 2},
                                                           {"M_PI_4", pi_v<Exact> / 4},
                                                           {"M_1_PI", inv_pi_v<Exact>},
                                                           {"M_2_PI", 2 * inv_pi_v<Exact>},
                                                           {"M_2_SQRTPI", 2 * inv_sqrtpi_v<Exact>},
                                                           {"M_SQRT2", sqrt2_v<Exact>},
                                                           {"M_SQRT1_2", sqrt2_v<Exact> / 2}};
  for (const auto& [name, value] : numbers) real(name + suffix, value, 1);

  if (type == kDouble) real("HUGE_VAL", kInfinity);
  if (type == kFloat) {
    real("MAXFLOAT", largestFinite(type));
    real("HUGE_VALF", kInfinity);
    real("INFINITY", kInfinity);
    real("NAN", kNan);
    constants.push_back({"FP_ILOGB0 == INT_MIN || FP_ILOGB0 == -INT_MAX", {1}});
    constants.push_back({"FP_ILOGBNAN == INT_MIN || FP_ILOGBNAN == INT_MAX", {1}});
  }
  return constants;
}

KernelText constantsText(const Scalar& type) {
  KernelText text{{fmt::format("global {}* out", type.name)}};
  size_t index = 0;
  for (const Constant& constant : constantsOf(type)) {
    const std::string store = fmt::format("  out[{}] = ({})({});\n", index++, type.name, constant.expression);
    text.body += constant.inDirective ? fmt::format("#if {} == {}\n{}#endif\n", constant.expression,
                                                    static_cast<int>(constant.accepted.exact), store)
                                      : store;
  }
  return text;
}

void checkConstants(const Scalar& type, const BuiltKernel& built) {
  const auto constants = constantsOf(type);
  Column out = poisoned(type, constants.size());
  built.launch().global(1).run(out.bytes);
  const Arithmetic arithmetic = deviceArithmetic(type);
  for (size_t i = 0; i < constants.size(); ++i) {
    const Constant& constant = constants[i];
    const auto isRight = [&](Bits bits) {
      return accepts(arithmetic, constant.accepted, type.valueOf(bits));
    };
    if (isRight(out[i])) continue;
    trace::rejectUnaccepted(type, out.bytes, i, isRight);
    const Exact actual = type.valueOf(out[i]);
    journal::fail({constant.expression + ": wrong value", 1, 1, type.error(actual, constant.accepted.exact)},
                  fmt::format("{} as {} is {}, {}", constant.expression, type.name, type.shown(out[i]),
                              explained(arithmetic, constant.accepted, actual)));
  }
}

KernelTable constantTable() {
  KernelTable table;
  for (const Scalar& type : kRealTypes) {
    table.push_back({fmt::format("constants_{}", type.name),
                     {.needs = {type.needs}},
                     {tableKernel(rowName("constants", type), constantsText, checkConstants, type)}});
  }
  return table;
}

CLGATE_SUITE(MathConstants, KernelTableCase, kernelTable("math", constantTable()));
TEST_P(MathConstants, Kernel) { runKernel(); }

}  // namespace
}  // namespace clgate::math
