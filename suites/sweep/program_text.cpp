// Puts the program of some sweeps together.
#include "suites/sweep/subject.hpp"

namespace clgate::sweep_cases {
namespace {

// Makes every form's call, from bits to bits.
std::string callText(const Elementwise& calls, size_t number) {
  std::string text =
      fmt::format("HELPER void call_{}(ulong a_bits, ulong b_bits, ulong* results) {{\n", number);
  for (size_t k = 0; const Scalar& type : calls.inputs) {
    text += fmt::format("  const {0} {1} = as_{0}(({2}){1}_bits);\n", type.name, k++ == 0 ? 'a' : 'b',
                        unsignedOf(type).name);
  }
  // The first value shows a function that stores nothing.
  text += fmt::format("  {} r;\n  {} s = 77;\n", calls.outputs.front().name, calls.outputs.back().name);
  size_t result = 0;
  for (const CallForm& form : calls.forms) {
    text += "  " + withSlots(form.statement, {{"#", ""}}) + "\n";
    for (size_t k = 0; const Scalar& type : calls.outputs)
      text +=
          fmt::format("  results[{}] = as_{}({});\n", result++, unsignedOf(type).name, k++ == 0 ? 'r' : 's');
  }
  return text + "}\n";
}

std::string typeMacros(const Scalar& type) {
  return macro("T", type.name) + macro("Bits", unsignedOf(type).name) + macro("IS_REAL", type.isReal()) +
         macro("DIGITS", type.precision) +
         macro("LEAST_EXPONENT", fmt::format("({})", type.isReal() ? type.minExponent() : 0)) +
         macro("MOST_EXPONENT", type.isReal() ? type.maxExponent() : 0);
}

// The macros hold for that file alone.
std::string fileWith(const std::string& file, const std::map<std::string, std::string>& macros) {
  std::string text = filesText({file});
  for (const auto& [name, value] : macros)
    text = fmt::format("{}{}#undef {}\n", macro(name, value), text, name);
  return text;
}

std::string rulesText(const Sweep& sweep, const Subject& subject) {
  return fmt::format("{{{}, {}, {:a}f, {}}}", sweep.tickets.positionBits, subject.results(), subject.limit,
                     subject.rules);
}

}  // namespace

std::string filesText(const std::vector<std::string>& files) {
  std::string text;
  for (const std::string& file : files) text += embeddedSource("sweep/" + file + ".h").text;
  return text;
}

std::string programText(const std::vector<const Sweep*>& sweeps, bool isStaged) {
  std::set<std::string> needs;
  std::string allRules;
  std::string kernels;
  // A function that stores nothing leaves the second unused.
  size_t mostResults = 2;
  for (size_t number = 0; number < sweeps.size(); ++number) {
    const Subject subject = sweeps[number]->subject();
    const std::string rules = rulesText(*sweeps[number], subject);
    needs.insert(sweeps[number]->needs.begin(), sweeps[number]->needs.end());
    mostResults = std::max(mostResults, subject.results());
    allRules += rules + ",\n";
    kernels += callText(subject.calls, number) +
               fmt::format("SCORING(score_{}, {})\n", number, subject.score.value_or("0")) +
               fileWith(isStaged ? "stages" : "tally", {{"NUMBER", std::to_string(number)},
                                                        {"RULES", rules},
                                                        {"RESULTS", std::to_string(subject.results())},
                                                        {"HAS_SCORE", subject.score ? "1" : "0"}});
  }
  if (isStaged) {
    kernels += "constant Rules all_rules[] = {\n" + allRules + "};\n" + filesText({"staged_operands"}) +
               fileWith("tally", {{"NUMBER", "shared"}, {"RULES", "all_rules[subject]"}});
  }
  const Family& family = sweeps.front()->family;
  return pragmasFor({needs.begin(), needs.end()}) + typeMacros(family.type) + macro("STAGED", isStaged) +
         macro("MOST_RESULTS", mostResults) + filesText({"trial"}) + family.screen() + kernels;
}

}  // namespace clgate::sweep_cases
