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
      const CallForm call{name,
                          fmt::format("r = {}({});", name, saturates ? 'b' : 'a'),
                          conversionCheck(from, to, suffix.mode, saturates),
                          {1}};
      forms.push_back({call, suffix.mode.value_or(defaultRounding(to)), saturates});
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

// `returned` holds the bits of `to`.
Subject conversionSubject(const Scalar& from, const Scalar& to, const Scalar& returned,
                          const std::vector<Form>& forms) {
  bool flushes = !device().has("full_profile");
  bool overflows = true;
  for (const Scalar& type : {from, returned}) {
    if (!type.isReal()) continue;
    flushes = flushes || math::deviceArithmetic(type).flushes;
    overflows = overflows && math::deviceArithmetic(type).hasInfNan;
  }
  Subject subject{.calls = {{from, from}, {returned}}};
  unsigned modes = 0;
  for (const Form& form : forms) {
    modes |= static_cast<unsigned>(form.mode) << 2 * subject.calls.forms.size();
    subject.calls.forms.push_back(form.call);
  }
  subject.rules =
      fmt::format("{}, {}, {}, {}, {}, {}, {}", modes, std::ranges::count(forms, false, &Form::saturates),
                  to.bits, to.precision, to.isSigned(), flushes, overflows);
  return subject;
}

std::string conversionScreen() {
  return macro("NAN_SATURATES_TO_ZERO", mustSaturateNanToZero()) + filesText({"conversion_screen"});
}

}  // namespace

std::vector<Sweep> conversionSweeps() {
  std::vector<Sweep> sweeps;
  for (const Scalar& from : {kHalf, kFloat, kInt, kUint}) {
    const Family family{fmt::format("conversions_{}", from.name), from, conversionScreen};
    const Tickets tickets = allTickets(from, 1);
    for (const Scalar& to : kScalarTypes) {
      if (to == from) continue;
      sweeps.push_back(
          {rowName(fmt::format("convert_{}", to.name), from), family, tickets, {from.needs, to.needs}, [=] {
             return conversionSubject(from, to, to, conversionForms(from, to));
           }});
    }
    if (from != kFloat) continue;
    sweeps.push_back({"vstore_half/float", family, tickets, {}, [] {
                        return conversionSubject(kFloat, kHalf, kUshort, halfStoreForms());
                      }});
  }
  return sweeps;
}

}  // namespace clgate::sweep_cases
