// The sweeps of the conversions from half, and from the types of 32 bits.
#include "fixtures/tables/exact_functions.hpp"
#include "fixtures/tables/math_kernels.hpp"
#include "suites/sweep/subject.hpp"

namespace clgate::sweep_cases {
namespace {

using integer::Rounding;

struct Form {
  CallForm call;
  Rounding mode;
  bool saturates = false;
};

std::vector<Form> conversionForms(const Scalar& from, const Scalar& to) {
  std::vector<Form> forms;
  for (const bool saturates : {false, true}) {
    for (const integer::RoundingSuffix& suffix : integer::kRoundingSuffixes) {
      // Between integer types, a rounding mode changes nothing.
      if ((saturates && to.isReal()) || (suffix.mode && !from.isReal() && !to.isReal())) continue;
      const auto name = fmt::format("convert_{}{}{}", to.name, saturates ? "_sat" : "", suffix.text);
      const auto check = [exact = conversionCheck(from, to, suffix.mode, saturates)](const Tuple& in, const Tuple& out) {
        return exact({in[0], in[0]}, out);
      };
      forms.push_back({{name, "r = " + name + "(a);", check, {1}}, suffix.mode.value_or(defaultRounding(to)), saturates});
    }
  }
  return forms;
}

// They need no cl_khr_fp16, so their result is a ushort.
std::vector<Form> halfStoreForms() {
  std::vector<Form> forms;
  for (const integer::RoundingSuffix& suffix : integer::kRoundingSuffixes) {
    const Rounding mode = suffix.mode.value_or(defaultRounding(kFloat));
    const auto name = fmt::format("vstore_half{}", suffix.text);
    const auto expected = [=](const Tuple& in) { return integer::converted(kFloat, kHalf, in[0], mode); };
    forms.push_back(
        {{name, name + "(a, 0, (private half*)&r);", realCheck(kFloat, kHalf, expected, true), {1}}, mode});
  }
  return forms;
}

Macros destinationMacros(const Scalar& to) {
  Macros macros{{"ToBits", unsignedOf(to).name}, {"TO_REAL", flag(to.isReal())}};
  if (to.isReal()) {
    macros["TO_DIGITS"] = std::to_string(to.precision);
    macros["TO_LEAST_EXPONENT"] = fmt::format("({})", to.minExponent());
  } else {
    macros["TO_MOST"] = fmt::format("{}UL", static_cast<Bits>(to.highest()));
    macros["TO_MOST_BELOW_ZERO"] = fmt::format("{}UL", static_cast<Bits>(-to.lowest()));
    macros["NAN_SATURATES_TO_ZERO"] = flag(mustSaturateNanToZero());
  }
  return macros;
}

// `returned` holds the bits of `to`.
Subject conversionSubject(const Scalar& from, const Scalar& to, const Scalar& returned,
                          const std::function<std::vector<Form>()>& describeForms) {
  Subject subject{.calls = {{from}, {returned}}, .needs = {from.needs, returned.needs}};
  bool flushes = !device().has("full_profile");
  bool overflows = true;
  for (const Scalar& type : {from, returned}) {
    if (*type.needs != '\0') require(type.needs);
    if (!type.isReal()) continue;
    flushes = flushes || math::deviceArithmetic(type).flushes;
    overflows = overflows && math::deviceArithmetic(type).hasInfNan;
  }
  Macros macros = destinationMacros(to);
  for (const Form& form : describeForms()) {
    macros["FORMS"] += fmt::format(" \\\n  TRY({}, {}, {}, {})", subject.calls.forms.size(), form.call.statement,
                                   static_cast<int>(form.mode), form.saturates);
    subject.calls.forms.push_back(form.call);
  }
  macros.insert({{"FORM_COUNT", std::to_string(subject.calls.forms.size())},
                 {"Returned", returned.name},
                 {"FLUSHES", flag(flushes)},
                 {"OVERFLOWS", flag(overflows)}});
  subject.screen = screenText(subject, allTickets(from, 1), macros, {"trial.h", "conversion_screen.h"});
  return subject;
}

}  // namespace

std::vector<Sweep> conversionSweeps() {
  std::vector<Sweep> sweeps;
  for (const Scalar& from : {kHalf, kFloat, kInt, kUint}) {
    for (const Scalar& to : kScalarTypes) {
      if (to == from) continue;
      sweeps.push_back({rowName(fmt::format("convert_{}", to.name), from), allTickets(from, 1), [=] {
                          return conversionSubject(from, to, to, [&] { return conversionForms(from, to); });
                        }});
    }
  }
  sweeps.push_back({"vstore_half/float", allTickets(kFloat, 1),
                    [] { return conversionSubject(kFloat, kHalf, kUshort, halfStoreForms); }});
  return sweeps;
}

}  // namespace clgate::sweep_cases
