// Conversions and casts from each type to each.
#include "fixtures/tables/exact_functions.hpp"

namespace clgate::convert_cases {
namespace {

// Saturating conversions read b, which takes any value. The others read a, which keeps to defined results.
std::vector<Tuple> conversionOperands(const Scalar& from, const Scalar& to, const std::vector<Tuple>& given) {
  std::vector<Bits> values;
  std::set<Bits> seen;
  const auto add = [&](Bits value) {
    if (seen.insert(value).second) values.push_back(value);
  };
  for (const Tuple& in : given) add(in[0]);
  for (const Bits value : integer::conversionEdges(from, to)) add(value);
  std::vector<Bits> defined;
  std::ranges::copy_if(values, std::back_inserter(defined),
                       [&](Bits value) { return integer::hasDefinedConversion(from, to, value); });
  std::vector<Tuple> tuples;
  for (size_t i = 0; i < values.size(); ++i) tuples.push_back({defined[i % defined.size()], values[i]});
  return tuples;
}

Elementwise conversions(const Scalar& from, const Scalar& to) {
  Elementwise call{std::vector<Scalar>(to.isReal() ? 1 : 2, from), {to}};
  for (const bool saturate : {false, true}) {
    if (saturate && to.isReal()) continue;
    for (const integer::RoundingSuffix& suffix : integer::kRoundingSuffixes) {
      const auto modifiers = std::string(saturate ? "_sat" : "") + suffix.text;
      // Between integer types, a rounding mode changes nothing.
      auto& forms = suffix.mode && !from.isReal() && !to.isReal() ? call.variants : call.forms;
      forms.push_back({fmt::format("convert_{}{}", to.name, modifiers),
                       fmt::format("r = convert_{}#{}({});", to.name, modifiers, saturate ? 'b' : 'a'),
                       conversionCheck(from, to, suffix.mode, saturate)});
    }
  }
  call.forms.push_back({fmt::format("cast to {}", to.name),
                        fmt::format("r = ({}#)a;", to.name),
                        conversionCheck(from, to, std::nullopt, false),
                        {1}});
  call.variants.push_back(withScalars(call.forms.back(), "a"));
  call.adjust = [=](std::vector<Tuple>& tuples) { tuples = conversionOperands(from, to, tuples); };
  return call;
}

// Keeps the batches of a like size.
std::string conversionFamily(const Scalar& from, const Scalar& to) {
  if (from.isReal() || to == kHalf || to == kDouble) return "reals";
  return from.kind == Scalar::Kind::unsignedInteger ? "unsigned" : "signed";
}

KernelTable conversionTable() {
  KernelTable table;
  for (const Scalar& from : kScalarTypes) {
    for (const Scalar& to : kScalarTypes) {
      addWithVariants(table, conversionFamily(from, to), {from, to},
                      fmt::format("{}_to_{}", from.name, to.name), [=] { return conversions(from, to); });
    }
  }
  return table;
}

CLGATE_SUITE(Conversions, KernelTableCase, kernelTable("convert", conversionTable()));
TEST_P(Conversions, Kernel) { runKernel(); }

}  // namespace
}  // namespace clgate::convert_cases
