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

// For SCORING, in kernels/sweep/function_screen.h.
std::string scoreOf(const Function& function) {
  const std::map<std::string, std::string> particular{
      {"fract", "worse(RETURNS(own_fract(x)), STORES(own_floor(x)))"},
      {"frexp", "worse(RETURNS(own_frexp(x)), wrong_unless(STORED_INT == exponent_of(x) + 1))"},
      {"ilogb", "wrong_unless(RETURNED_INT == exponent_of(x))"},
      {"lgamma_r", "worse(RETURNS(own_lgamma(x)), wrong_unless(STORED_INT == sign_of_gamma(x)))"},
      {"modf", "worse(RETURNS(own_modf(x)), STORES(own_trunc(x)))"},
      {"nextafter", "RETURNS(own_nextafter(trial.a, x, y))"},
      {"remquo", "worse(RETURNS(own_remainder(x, y)), wrong_unless(is_quotient(STORED_INT, x, y)))"},
      {"sincos", "worse(RETURNS(own_sin(x)), STORES(own_cos(x)))"},
      {"half_recip", "RETURNS(own_reciprocal(x))"},
  };
  if (isNative(function)) return "UNSCREENED";
  if (particular.contains(function.name)) return particular.at(function.name);
  const std::string score = fmt::format("RETURNS(own_{}({}))", withSlots(function.name, {{"half_", ""}}),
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
  const std::string statement =
      math::statementOf(function, type, storesThroughPointer(function) ? ", &s" : "");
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

const char* secondOperandOf(const Function& function) {
  if (function.shape.inputs.size() == 1) return "NO_SECOND";
  if (function.shape.inputs[1] == 'i') return "WHOLE_SECOND";
  return isRemainder(function) ? "DIVISOR" : "REAL_SECOND";
}

Subject functionSubject(const Function& function, const Scalar& type) {
  const math::Arithmetic arithmetic = math::deviceArithmetic(type);
  const double ulps = function.bounds.of(arithmetic);
  const bool isRounded = ulps == math::kRounded && !arithmetic.roundsToZero;
  const float limit = isRounded ? 0.5F : std::max(static_cast<float>(std::min<double>(ulps, kNoLimit)), 1.0F);
  const std::string& outputs = function.shape.outputs;
  const std::set<std::string> mayDropNan{"copysign", "fmax",   "fmin", "hypot", "ilogb",
                                         "maxmag",   "minmag", "pow",  "pown"};
  const bool keepsNan = arithmetic.hasInfNan && function.hasEdgeRules && !function.defined &&
                        !mayDropNan.contains(function.name);
  return {scalarCalls(function, arithmetic), limit, toleranceOf(function, arithmetic),
          fmt::format("{}, {}, {}, {}, {}, {}", secondOperandOf(function), outputs[0] == 'r', outputs == "rr",
                      keepsNan, isRounded, arithmetic.flushes || function.mayFlush),
          scoreOf(function)};
}

// A double holds all that a float needs. Otherwise our routines work in pairs of doubles, or of floats.
std::string functionScreen(const Scalar& type) {
  const math::Arithmetic arithmetic = math::deviceArithmetic(type);
  const bool hasDoubles = type == kDouble || hasQuickDoubles();
  return pragmasFor({hasDoubles ? "fp64" : ""}) + macro("REAL_IS_DOUBLE", hasDoubles) +
         macro("PAIRED", type == kDouble || !hasDoubles) +
         macro("OVERFLOWS", arithmetic.hasInfNan && !arithmetic.roundsToZero) +
         constantsText(hasDoubles ? kDouble : kFloat) +
         filesText({"operands", "wide", "arithmetic", "exponential", "trigonometric", "special",
                    "function_screen"});
}

void addSweeps(std::vector<Sweep>& sweeps, const std::vector<Function>& functions, const Scalar& type,
               size_t mostOperands) {
  const Family family{fmt::format("functions_{}", type.name), type, [=] { return functionScreen(type); }};
  for (const Function& function : functions) {
    const std::string& inputs = function.shape.inputs;
    if (inputs.size() > mostOperands || inputs[0] != 'r') continue;
    Tickets tickets = allTickets(type, inputs.size());
    if (type == kDouble) tickets.takenBits = kTakenBitsOfDoubles;
    if (type != kHalf && isRemainder(function)) tickets.takenBits = kTakenBitsOfRemainders;
    sweeps.push_back({rowName(function.name, type), family, tickets, {type.needs}, [=] {
                        return functionSubject(function, type);
                      }});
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
