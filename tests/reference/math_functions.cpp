// The references and rules of the real functions, against the host's C library, published digits and the
// specification's lists.
#include <gtest/gtest.h>

#include <algorithm>
#include <cfloat>
#include <climits>
#include <cmath>
#include <map>

#include "fixtures/reference/math/geometric.hpp"
#include "fixtures/reference/math/inputs.hpp"

namespace clgate::math {
namespace {

Function functionNamed(const std::string& name) {
  for (const auto& table : {mathFunctions(), reducedFunctions(), commonFunctions()}) {
    const auto found = std::ranges::find(table, name, &Function::name);
    if (found != table.end()) return *found;
  }
  throw std::logic_error(name);
}

Tuple tupleOf(const std::string& letters, const Scalar& real, const std::vector<double>& values) {
  const auto types = typesOf(letters, real);
  Tuple tuple{};
  for (size_t i = 0; i < types.size(); ++i) {
    tuple[i] = types[i].isReal() ? real.nearest(values.at(i)) : types[i].wrapped(std::llround(values.at(i)));
  }
  return tuple;
}

std::optional<WrongResult> missOf(const Function& function, const std::vector<double>& in,
                                  const std::vector<double>& out, const Arithmetic& arithmetic = {kFloat}) {
  return checkCall(function, arithmetic, tupleOf(function.shape.inputs, arithmetic.type, in),
                   tupleOf(function.shape.outputs, arithmetic.type, out));
}

bool passes(const std::string& name, const std::vector<double>& in, const std::vector<double>& out,
            const Arithmetic& arithmetic = {kFloat}) {
  return !missOf(functionNamed(name), in, out, arithmetic);
}

// The C library in double, rounded to float, is within every bound for float and follows annex F.
TEST(MathReference, AcceptsTheHostLibraryAndRefusesWhatIsOff) {
  using Host = std::function<double(double, double)>;
  std::map<std::string, Host> host;
  const std::map<std::string, double (*)(double)> unary{
      {"acos", acos},     {"acosh", acosh}, {"asin", asin},   {"asinh", asinh}, {"atan", atan},
      {"atanh", atanh},   {"cbrt", cbrt},   {"ceil", ceil},   {"cos", cos},     {"cosh", cosh},
      {"erf", erf},       {"erfc", erfc},   {"exp", exp},     {"exp2", exp2},   {"exp10", exp10},
      {"expm1", expm1},   {"fabs", fabs},   {"floor", floor}, {"log", log},     {"log2", log2},
      {"log10", log10},   {"log1p", log1p}, {"logb", logb},   {"rint", rint},   {"round", round},
      {"sin", sin},       {"sinh", sinh},   {"sqrt", sqrt},   {"tan", tan},     {"tanh", tanh},
      {"tgamma", tgamma}, {"trunc", trunc}};
  for (const auto& entry : unary)
    host[entry.first] = [call = entry.second](double a, double) { return call(a); };
  const std::map<std::string, double (*)(double, double)> binary{
      {"atan2", atan2}, {"copysign", copysign}, {"fdim", fdim}, {"fmax", fmax},          {"fmin", fmin},
      {"fmod", fmod},   {"hypot", hypot},       {"pow", pow},   {"remainder", remainder}};
  host.insert(binary.begin(), binary.end());
  host.insert({{"add", std::plus()},
               {"subtract", std::minus()},
               {"multiply", std::multiplies()},
               {"divide", std::divides()},
               {"pown", binary.at("pow")}});
  host["nextafter"] = [](double a, double b) {
    return std::nextafter(static_cast<float>(a), static_cast<float>(b));
  };
  host["ldexp"] = [](double a, double b) { return std::ldexp(a, static_cast<int>(b)); };

  for (const auto& [name, call] : host) {
    const Function& function = mathFunction(name);
    auto tuples = operandsFor(typesOf(function.shape.inputs, kFloat), 32);
    adjustInputs(function, kFloat, true, tuples);
    for (const Tuple& in : tuples) {
      const Call operands = callOf(function, {kFloat}, in);
      const double result = call(static_cast<double>(operands.a), static_cast<double>(operands.b));
      const auto miss = checkCall(function, {kFloat}, in, {kFloat.nearest(result)});
      ASSERT_FALSE(miss) << name << " of " << operands.a << ", " << operands.b << ": " << miss->text;
      if (std::isnan(result)) continue;
      ASSERT_TRUE(checkCall(function, {kFloat}, in, {kFloat.nearest(result) ^ 0x400000}))
          << name << " " << operands.a;
    }
  }
}

TEST(MathReference, MatchesPublishedDigits) {
  const auto expectNear = [](const std::string& name, Exact a, Exact b, Exact known) {
    const Exact exact = functionNamed(name).reference({{kDouble}, 0, a, b});
    EXPECT_LT(errorInUlps(kDouble, known, exact), 0.01L) << name;
  };
  expectNear("sin", 1e22L, 0, -0.85220084976718880177L);
  expectNear("exp", 1, 0, 2.71828182845904523536L);
  expectNear("tgamma", 0.5, 0, 1.77245385090551602730L);
  expectNear("lgamma", 0.5, 0, 0.57236494292470008707L);
  expectNear("erf", 1, 0, 0.84270079294971486934L);
  expectNear("sinpi", 0.25, 0, 0.70710678118654752440L);
  expectNear("cospi", 0.125, 0, 0.92387953251128675613L);
  expectNear("tanpi", 0.125, 0, 0.41421356237309504880L);
  expectNear("asinpi", 0.5, 0, 1 / 6.0L);
  expectNear("acospi", 0.5, 0, 1 / 3.0L);
  expectNear("atanpi", -1, 0, -0.25L);
  expectNear("atan2pi", 1, -1, 0.75L);
  expectNear("rootn", -2, 3, -1.25992104989487316477L);
  expectNear("rsqrt", 2, 0, 0.70710678118654752440L);
  expectNear("powr", 2, 0.5, 1.41421356237309504880L);
  expectNear("degrees", 1, 0, 57.2957795130823208768L);
  expectNear("radians", 1, 0, 0.01745329251994329577L);
}

TEST(MathRules, PrescribedResultsAllowNothingElse) {
  struct Rule {
    const char* name;
    std::vector<double> in;
    std::vector<double> out;
  };
  constexpr double kInf = INFINITY;
  const std::vector<Rule> rules{{"acospi", {1}, {0}},
                                {"atanpi", {-kInf}, {-0.5}},
                                {"atan2pi", {-0.0, -0.0}, {-1}},
                                {"atan2pi", {kInf, -kInf}, {0.75}},
                                {"ceil", {-0.5}, {-0.0}},
                                {"cos", {0}, {1}},
                                {"cospi", {-1.5}, {0}},
                                {"fdim", {NAN, 1}, {NAN}},
                                {"fract", {-kInf}, {-0.0, -kInf}},
                                {"fract", {-0.0}, {-0.0, -0.0}},
                                {"fract", {-1e-30}, {0x1.fffffep-1, -1}},
                                {"fract", {NAN}, {NAN, NAN}},
                                {"frexp", {kInf}, {kInf, 0}},
                                {"frexp", {-12}, {-0.75, 4}},
                                {"half_exp", {-kInf}, {0}},
                                {"hypot", {NAN, kInf}, {kInf}},
                                {"lgamma", {2}, {0}},
                                {"lgamma_r", {-3}, {kInf, 0}},
                                {"maxmag", {-3, 2}, {-3}},
                                {"minmag", {-2, 2}, {-2}},
                                {"modf", {-kInf}, {-0.0, -kInf}},
                                {"modf", {-3}, {-0.0, -3}},
                                {"pow", {0, -kInf}, {kInf}},
                                {"pow", {1, 7.5}, {1}},
                                {"pown", {NAN, 0}, {1}},
                                {"pown", {-0.0, -3}, {-kInf}},
                                {"powr", {0, 0}, {NAN}},
                                {"powr", {1, kInf}, {NAN}},
                                {"powr", {1, NAN}, {NAN}},
                                {"powr", {NAN, 0}, {NAN}},
                                {"powr", {kInf, 0}, {NAN}},
                                {"powr", {-1, 2}, {NAN}},
                                {"powr", {-0.0, -3}, {kInf}},
                                {"powr", {-0.0, 3}, {0}},
                                {"remquo", {kInf, 1}, {NAN, 0}},
                                {"remquo", {-7, 2}, {1, -4}},
                                {"rootn", {-0.0, -3}, {-kInf}},
                                {"rootn", {-0.0, 2}, {0}},
                                {"rootn", {-8, 2}, {NAN}},
                                {"rootn", {1, 0}, {NAN}},
                                {"sign", {-0.0}, {-0.0}},
                                {"sinpi", {-3}, {-0.0}},
                                {"sinpi", {3}, {0}},
                                {"tanpi", {3}, {-0.0}},
                                {"tanpi", {-2}, {-0.0}},
                                {"tanpi", {2.5}, {kInf}},
                                {"tanpi", {-0.5}, {-kInf}}};
  for (const Rule& rule : rules) {
    const Function function = functionNamed(rule.name);
    EXPECT_FALSE(missOf(function, rule.in, rule.out)) << rule.name << " " << rule.in[0];
    for (size_t i = 0; i < rule.out.size(); ++i) {
      auto wrong = rule.out;
      if (function.shape.outputs[i] == 'i') {
        wrong[i] += 1;
      } else {
        wrong[i] = wrong[i] == 0          ? -wrong[i]
                   : std::isnan(wrong[i]) ? 1
                                          : std::nextafter(static_cast<float>(wrong[i]), 0.0F);
      }
      EXPECT_TRUE(missOf(function, rule.in, wrong)) << rule.name << " " << rule.in[0];
    }
  }
}

TEST(MathRules, WhatTheSpecificationLeavesOpen) {
  EXPECT_TRUE(passes("fmax", {0, -0.0}, {-0.0}));
  EXPECT_TRUE(passes("remquo", {-131, 1}, {-0.0, -3}));
  EXPECT_FALSE(passes("remquo", {-131, 1}, {-0.0, 3}));
  EXPECT_TRUE(passes("ilogb", {0}, {INT_MIN, 1}));
  EXPECT_FALSE(passes("ilogb", {0}, {INT_MIN, 0}));
  EXPECT_TRUE(passes("lgamma_r", {-0.5}, {99, -1}));
  EXPECT_FALSE(passes("lgamma_r", {-1.5}, {99, -1}));
  EXPECT_TRUE(passes("native_exp", {1}, {99}));
  EXPECT_TRUE(checkCall(functionNamed("native_exp"), {kFloat}, {kFloat.nearest(1)}, {0xA5A5A5A5}));
  // (1 + 2^-12)^2 - 1, fused and rounded twice.
  const std::vector<double> in{1 + 0x1p-12, 1 + 0x1p-12, -1};
  EXPECT_TRUE(passes("mad", in, {0x1p-11 + 0x1p-24}));
  EXPECT_TRUE(passes("mad", in, {0x1p-11}));
  EXPECT_FALSE(passes("mad", in, {0x1p-11 + 0x1p-25}));
  EXPECT_FALSE(passes("fma", in, {0x1p-11}));
}

TEST(MathRules, FollowTheDevice) {
  const Arithmetic flushing{.type = kFloat, .flushes = true};
  EXPECT_FALSE(passes("log2", {0x1p-130}, {-INFINITY}));
  EXPECT_TRUE(passes("log2", {0x1p-130}, {-INFINITY}, flushing));
  EXPECT_TRUE(passes("log2", {0x1p-130}, {-130}, flushing));
  EXPECT_FALSE(passes("log2", {FLT_MIN}, {-INFINITY}, flushing));
  EXPECT_TRUE(passes("divide", {1, 0x1p-127}, {-INFINITY}, flushing));
  EXPECT_TRUE(passes("nextafter", {0, -1}, {-FLT_MIN}, flushing));

  const Arithmetic embedded{.type = kFloat, .embedded = true, .hasInfNan = false, .roundsToZero = true};
  EXPECT_FALSE(passes("sqrt", {9}, {3 + 4 * 0x1p-22}));
  EXPECT_TRUE(passes("sqrt", {9}, {3 + 4 * 0x1p-22}, embedded));
  EXPECT_TRUE(passes("add", {1, 0x1.8p-24}, {1}, embedded));
  EXPECT_FALSE(passes("add", {1, 0x1.8p-24}, {1 + FLT_EPSILON}, embedded));
  EXPECT_TRUE(passes("multiply", {FLT_MAX, 2}, {7}, embedded));

  EXPECT_TRUE(passes("exp2", {1}, {2 - 2 * 0x1p-10}, {kHalf}));
  EXPECT_FALSE(passes("exp2", {1}, {2 - 3 * 0x1p-10}, {kHalf}));
}

TEST(MathRules, EmbeddedDoublesHaveTheEmbeddedBounds) {
  EXPECT_FALSE(passes("sqrt", {9}, {3 + 0x1p-51}, {kDouble}));
  EXPECT_TRUE(passes("sqrt", {9}, {3 + 0x1p-51}, {.type = kDouble, .embedded = true}));
}

TEST(MathRules, AMissGivesItsErrorInUlpsAndItsKind) {
  EXPECT_EQ(missOf(mathFunction("hypot"), {3, 4}, {5 + 5 * 0x1p-21})->text,
            "expected 0x1.4p+2 (5): an error of 5 ulp, and the bound is 4 ulp");
  EXPECT_EQ(missOf(mathFunction("hypot"), {3, 4}, {5 + 5 * 0x1p-21})->kind, "near miss");
  EXPECT_EQ(missOf(mathFunction("hypot"), {3, 4}, {5 + 65 * 0x1p-21})->kind, "");
  EXPECT_EQ(missOf(mathFunction("hypot"), {0x3p80, 0x4p80}, {INFINITY})->kind, "huge operand");
  EXPECT_EQ(missOf(mathFunction("fmax"), {NAN, 1}, {NAN})->kind, "NaN operand");
  EXPECT_EQ(missOf(mathFunction("sin"), {-0.0}, {0})->kind, "sign of zero");
  EXPECT_EQ(missOf(mathFunction("modf"), {1.5}, {0.5, 2})->kind, "stored result");
}

TEST(GeometricReference, OfWholeNumbers) {
  const auto exactly = [](const std::string& name, const Vector& p, const Vector& q = {}) {
    Vector result;
    const auto function = std::ranges::find(geometricFunctions(), name, &Geometric::name);
    for (const Accepted& component : function->expect({kDouble}, p, q)) result.push_back(component.exact);
    return result;
  };
  EXPECT_EQ(exactly("dot", {1, 2, 3}, {4, -5, 6}), Vector{12});
  EXPECT_EQ(exactly("cross", {1, 2, 3, 9}, {4, 5, 6, 9}), (Vector{-3, 6, -3, 0}));
  EXPECT_EQ(exactly("length", {3 * 0x1p1020L, 4 * 0x1p1020L}), Vector{5 * 0x1p1020L});
  EXPECT_EQ(exactly("distance", {4, 5, 13}, {1, 1, 1}), Vector{13});
  EXPECT_EQ(exactly("normalize", {1, -1, 1, 1}), (Vector{0.5, -0.5, 0.5, 0.5}));
  EXPECT_EQ(exactly("normalize", {7, -kInfinity}), (Vector{0, -1}));
}

}  // namespace
}  // namespace clgate::math
