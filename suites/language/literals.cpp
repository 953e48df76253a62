// Literals and predefined constants keep every bit on their way through the compiler.
#include <cfloat>
#include <climits>
#include <numbers>

#include "suites/language/kernels.hpp"
#include "suites/suite.hpp"

namespace clgate::language {
namespace {

// A constant that is stored and one that is an instruction's operand are encoded apart.
TableKernel storedAndUsed(const std::string& name, const Scalar& type,
                          const std::vector<KnownValue>& stored) {
  std::vector<KnownValue> both = stored;
  for (const KnownValue& known : stored) {
    both.push_back({fmt::format("({0})({1}) * ({0})one", type.name, known.expression), known.expected});
  }
  return knownValues(name, type, "", both);
}

TableKernel realConstants(const Scalar& type, const char* macroPrefix, const char* suffix) {
  namespace numbers = std::numbers;
  std::vector<KnownValue> list{{"M_E", numbers::e},
                               {"M_LOG2E", numbers::log2e},
                               {"M_LOG10E", numbers::log10e},
                               {"M_LN2", numbers::ln2},
                               {"M_LN10", numbers::ln10},
                               {"M_PI", numbers::pi},
                               {"M_PI_2", numbers::pi / 2},
                               {"M_PI_4", numbers::pi / 4},
                               {"M_1_PI", numbers::inv_pi},
                               {"M_2_PI", 2 * numbers::inv_pi},
                               {"M_2_SQRTPI", 2 * numbers::inv_sqrtpi},
                               {"M_SQRT2", numbers::sqrt2},
                               {"M_SQRT1_2", numbers::sqrt2 / 2}};
  for (KnownValue& known : list) known.expression += suffix;
  const auto limit = [&](const char* macro, long double value) {
    list.push_back({std::string(macroPrefix) + macro, value});
  };
  const double epsilon = std::ldexp(1.0, 1 - type.precision);
  const double largest = std::ldexp(2 - epsilon, type.maxExponent());
  const double smallest = std::ldexp(1.0, type.minExponent());
  limit("_MAX", largest);
  limit("_MIN", smallest);
  limit("_EPSILON", epsilon);
  limit("_MANT_DIG", type.precision);
  limit("_MAX_EXP", type.maxExponent() + 1);
  limit("_MIN_EXP", type.minExponent() + 1);
  limit("_DIG", std::floor(-std::log10(epsilon)));
  limit("_MAX_10_EXP", std::floor(std::log10(largest)));
  limit("_MIN_10_EXP", std::ceil(std::log10(smallest)));
  return storedAndUsed(fmt::format("predefined/{}", type.name), type, list);
}

KernelBatch narrowLiterals() {
  return {"literals",
          {},
          {storedAndUsed("literal/int", kInt,
                         {CLGATE_AS_ON_HOST(2147483647),
                          CLGATE_AS_ON_HOST(-2147483647 - 1),
                          CLGATE_AS_ON_HOST(0x12345678),
                          CLGATE_AS_ON_HOST(-0x80001),
                          CLGATE_AS_ON_HOST(0777),
                          CLGATE_AS_ON_HOST(65536),
                          {"-7 / 2", -3},
                          CLGATE_AS_ON_HOST(-7 % 2),
                          CLGATE_AS_ON_HOST(0xFFFFFFFF >> 31),
                          CLGATE_AS_ON_HOST('\n'),
                          {"'\\377'", -1},
                          {"-1 < 1u", 0},
                          {"1 << 33", 2},
                          {"(uchar)200 + (uchar)100", 300},
                          {"((uchar2)(200) + (uchar2)(100)).y", 44},
                          {"((int4)(1, (int2)(2, 3), 4) == 3).z", -1},
                          {"sizeof(1.0f) + sizeof('a') + sizeof(0xFFFFFFFF)", 12}}),
           storedAndUsed("predefined/int", kInt,
                         {{"CHAR_BIT", 8},
                          {"CHAR_MIN", -128},
                          {"CHAR_MAX", 127},
                          CLGATE_AS_ON_HOST(SCHAR_MIN),
                          CLGATE_AS_ON_HOST(SCHAR_MAX),
                          CLGATE_AS_ON_HOST(UCHAR_MAX),
                          CLGATE_AS_ON_HOST(SHRT_MIN),
                          CLGATE_AS_ON_HOST(SHRT_MAX),
                          CLGATE_AS_ON_HOST(USHRT_MAX),
                          CLGATE_AS_ON_HOST(INT_MIN),
                          CLGATE_AS_ON_HOST(INT_MAX),
                          CLGATE_AS_ON_HOST(UINT_MAX >> 1),
                          CLGATE_AS_ON_HOST(FLT_RADIX),
                          {"FP_ILOGB0 == INT_MIN || FP_ILOGB0 == -INT_MAX", 1},
                          {"FP_ILOGBNAN == INT_MIN || FP_ILOGBNAN == INT_MAX", 1},
                          {"isnan(NAN)", 1}}),
           storedAndUsed("literal/float", kFloat,
                         {CLGATE_AS_ON_HOST(0.1f),
                          CLGATE_AS_ON_HOST(1.00000012f),
                          CLGATE_AS_ON_HOST(0.99999994f),
                          CLGATE_AS_ON_HOST(16777215.0f),
                          CLGATE_AS_ON_HOST(-3.40282347e+38f),
                          CLGATE_AS_ON_HOST(1.17549449E-38F),
                          CLGATE_AS_ON_HOST(.333333343f),
                          CLGATE_AS_ON_HOST(0x1.abcdeep-100f),
                          CLGATE_AS_ON_HOST(0x.8p1f),
                          CLGATE_AS_ON_HOST(-0.0f),
                          CLGATE_AS_ON_HOST(1.0f + 0x1p-23f),
                          {"MAXFLOAT", FLT_MAX},
                          {"HUGE_VALF", HUGE_VALL},
                          {"-INFINITY", -HUGE_VALL},
                          {"((float4)(0.5f, (float2)(0.7f), 2)).z", 0.7F}}),
           realConstants(kFloat, "FLT", "_F")}};
}

KernelBatch longLiterals() {
  return {"literals_int64",
          {.needs = {"int64"}},
          {storedAndUsed("literal/long", kLong,
                         {CLGATE_AS_ON_HOST(0x123456789ABCDEF1),
                          CLGATE_AS_ON_HOST(9007199254740993),
                          CLGATE_AS_ON_HOST(2147483648),
                          CLGATE_AS_ON_HOST(-2147483649),
                          CLGATE_AS_ON_HOST(4294967295),
                          CLGATE_AS_ON_HOST(4294967296),
                          CLGATE_AS_ON_HOST(-0x80000000),
                          CLGATE_AS_ON_HOST(-4294967296),
                          {"1L << 62", 0x1p62},
                          {"0xFFFFFFFFFFFFFFFFUL / 3", 0x5555555555555555},
                          {"LONG_MAX", INT64_MAX},
                          {"LONG_MIN", INT64_MIN},
                          {"ULONG_MAX >> 1", INT64_MAX},
                          {"((long2)(1, 0x100000001)).y", 0x100000001}})}};
}

KernelBatch doubleLiterals() {
  return {"literals_fp64",
          {.needs = {"fp64"}},
          {storedAndUsed("literal/double", kDouble,
                         {CLGATE_AS_ON_HOST(0.1),
                          CLGATE_AS_ON_HOST(0.1f),
                          CLGATE_AS_ON_HOST(1.0000000000000002),
                          CLGATE_AS_ON_HOST(0.99999999999999989),
                          CLGATE_AS_ON_HOST(9007199254740991.0),
                          CLGATE_AS_ON_HOST(-1.7976931348623157e308),
                          CLGATE_AS_ON_HOST(1e-300),
                          CLGATE_AS_ON_HOST(4.9406564584124654e-324),
                          CLGATE_AS_ON_HOST(2.7182818284590452353602874713526624977572),
                          CLGATE_AS_ON_HOST(0x1.123456789abcdp+700),
                          CLGATE_AS_ON_HOST(0x1.00000001p0),
                          CLGATE_AS_ON_HOST(-0.0),
                          CLGATE_AS_ON_HOST(1.0 / 3),
                          CLGATE_AS_ON_HOST(0.1 + 0.2),
                          {"HUGE_VAL", HUGE_VALL},
                          {"((double2)(1, 0.7)).y", 0.7}}),
           realConstants(kDouble, "DBL", "")}};
}

KernelBatch halfLiterals() {
  return {"literals_fp16",
          {.needs = {"fp16"}},
          {storedAndUsed("literal/half", kHalf,
                         {{"0.1h", 0.1},
                          {"1.001h", 0x1.004p0},
                          {"2047.0H", 2047},
                          {"-65504.0h", -65504},
                          {"0x1.abcp-14h", 0x1.abcp-14},
                          {"-0.0h", -0.0}}),
           realConstants(kHalf, "HALF", "_H")}};
}

CLGATE_SUITE(Literals, KernelTableCase,
             kernelTable("language",
                         KernelTable({narrowLiterals(), longLiterals(), doubleLiterals(), halfLiterals()})));
TEST_P(Literals, Kernel) { runKernel(); }

}  // namespace
}  // namespace clgate::language
