// The sweeps of the math functions that have one or two arguments.
#include "fixtures/tables/math_kernels.hpp"
#include "suites/sweep/subject.hpp"

namespace clgate::sweep_cases {
namespace {

using math::Function;

// Where there is no bound, only a missed edge rule or a wrong stored result scores higher.
constexpr float kNoLimit = 1e30F;
// Our routines for double take several times as long as those for float.
constexpr int kTakenBitsOfDoubles = 21;
constexpr int kTakenBitsOfRemainders = 19;

bool isNative(const Function& function) { return function.name.starts_with("native_"); }
bool isRemainder(const Function& function) { return function.easeForGate != nullptr; }

// Over the results r and s, and the operands x and y.
std::string scoreOf(const Function& function) {
  const std::map<std::string, std::string> particular{
      {"fract", "worse(score_of(r, own_fract(x)), score_of(s, own_floor(x)))"},
      {"frexp", "worse(score_of(r, own_frexp(x)), wrong_unless(s == exponent_of(x) + 1))"},
      {"ilogb", "wrong_unless(r == exponent_of(x))"},
      {"lgamma_r", "worse(score_of(r, own_lgamma(x)), wrong_unless(s == sign_of_gamma(x)))"},
      {"modf", "worse(score_of(r, own_modf(x)), score_of(s, own_trunc(x)))"},
      {"nextafter", "score_of(r, own_nextafter(a_bits, x, y))"},
      {"remquo", "worse(score_of(r, own_remainder(x, y)), wrong_unless(is_quotient(s, x, y)))"},
      {"sincos", "worse(score_of(r, own_sin(x)), score_of(s, own_cos(x)))"},
      {"half_recip", "score_of(r, own_reciprocal(x))"},
  };
  if (isNative(function)) return "UNSCREENED";
  if (particular.contains(function.name)) return particular.at(function.name);
  const std::string score =
      fmt::format("score_of(r, own_{}({}))", withSlots(function.name, {{"half_", ""}}),
                  function.shape.inputs.size() == 1 ? "x" : "x, y");
  // The angles of half_sin and its kin are limited.
  return function.defined ? "(magnitude(x) > 0x1p16f ? UNSCREENED : " + score + ")" : score;
}

Elementwise scalarCalls(const Function& function, const math::Arithmetic& arithmetic) {
  const Scalar& type = arithmetic.type;
  const auto check = [=](const Tuple& in, const Tuple& out) -> std::optional<WrongResult> {
    if (function.defined && !function.defined(callOf(function, arithmetic, in))) return std::nullopt;
    return checkCall(function, arithmetic, in, out);
  };
  const std::string statement = math::statementOf(function, type, storesThroughPointer(function) ? ", &s" : "");
  return {math::typesOf(function.shape.inputs, type),
          math::typesOf(function.shape.outputs, type),
          {{function.name, statement, check, {1}}}};
}

Tolerance toleranceOf(const Function& function, const math::Arithmetic& arithmetic) {
  const double ulps = function.bounds.of(arithmetic);
  const auto errorOf = [=](const Tuple& in, const Tuple& out) -> std::optional<double> {
    if (isNative(function)) return std::nullopt;
    return math::errorOfCall(function, arithmetic, in, out);
  };
  return {ulps == math::kUnbounded ? std::nullopt : std::optional(ulps), errorOf};
}

Macros shapeMacros(const Elementwise& calls) {
  const Scalar& returned = calls.outputs.front();
  const Scalar& stored = calls.outputs.back();
  return {{"OPERANDS", std::to_string(calls.inputs.size())},
          {"TAKES_WHOLE_NUMBER", flag(!calls.inputs.back().isReal())},
          {"RESULTS", std::to_string(calls.outputs.size())},
          {"Returned", returned.name},
          {"ReturnedBits", unsignedOf(returned).name},
          {"RETURNS_REAL", flag(returned.isReal())},
          {"Stored", stored.name},
          {"StoredBits", unsignedOf(stored).name},
          {"STORES_REAL", flag(stored.isReal())},
          {"STATEMENT", withSlots(calls.forms[0].statement, {{"#", ""}})}};
}

Subject functionSubject(const Function& function, const Scalar& type, const Tickets& tickets) {
  if (*type.needs != '\0') require(type.needs);
  const math::Arithmetic arithmetic = math::deviceArithmetic(type);
  const double ulps = function.bounds.of(arithmetic);
  const bool isRounded = ulps == math::kRounded && !arithmetic.roundsToZero;
  const bool hasDoubles = device().has("fp64");
  Subject subject{.calls = scalarCalls(function, arithmetic),
                  .needs = {type.needs, hasDoubles ? "fp64" : ""},
                  .limit = ulps == math::kUnbounded ? kNoLimit
                           : isRounded              ? 0.5F
                                                    : std::max(static_cast<float>(ulps), 1.0F),
                  .tolerance = toleranceOf(function, arithmetic)};
  const bool keepsNan = function.shape.inputs == "r" && function.shape.outputs[0] == 'r' && arithmetic.hasInfNan &&
                        function.hasEdgeRules && !function.defined;
  Macros macros = shapeMacros(subject.calls);
  macros.insert({{"SCORE", scoreOf(function)},
                 {"REAL_IS_DOUBLE", flag(hasDoubles)},
                 {"PAIRED", flag(type == kDouble || !hasDoubles)},
                 {"IS_ROUNDED", flag(isRounded)},
                 {"IS_REMAINDER", flag(isRemainder(function))},
                 {"KEEPS_NAN", flag(keepsNan)},
                 {"FLUSHES", flag(arithmetic.flushes || function.mayFlush)},
                 {"OVERFLOWS", flag(arithmetic.hasInfNan && !arithmetic.roundsToZero)}});
  subject.screen = screenText(subject, tickets, macros, {"trial.h", "operands.h", "wide.h"}) +
                   constantsText(hasDoubles ? kDouble : kFloat);
  for (const std::string file : {"arithmetic", "exponential", "trigonometric", "special", "function_screen"})
    subject.screen += embeddedSource("sweep/" + file + ".h").text;
  return subject;
}

void addSweeps(std::vector<Sweep>& sweeps, const std::vector<Function>& functions, const Scalar& type,
               size_t mostOperands) {
  for (const Function& function : functions) {
    const std::string& inputs = function.shape.inputs;
    if (inputs.size() > mostOperands || inputs[0] != 'r') continue;
    Tickets tickets = allTickets(type, inputs.size());
    if (type == kDouble) tickets.takenBits = kTakenBitsOfDoubles;
    if (type != kHalf && isRemainder(function)) tickets.takenBits = kTakenBitsOfRemainders;
    sweeps.push_back(
        {rowName(function.name, type), tickets, [=] { return functionSubject(function, type, tickets); }});
  }
}

}  // namespace

std::vector<Sweep> functionSweeps() {
  std::vector<Sweep> sweeps;
  for (const Scalar& type : kRealTypes) {
    addSweeps(sweeps, math::mathFunctions(), type, 2);
    addSweeps(sweeps, math::commonFunctions(), type, 1);
  }
  addSweeps(sweeps, math::reducedFunctions(), kFloat, 2);
  return sweeps;
}

}  // namespace clgate::sweep_cases
