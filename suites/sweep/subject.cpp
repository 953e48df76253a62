#include "suites/sweep/subject.hpp"

namespace clgate::sweep_cases {

std::string screenText(const Subject& subject, const Tickets& tickets, Macros macros,
                       const std::vector<std::string>& files) {
  const Scalar& type = subject.calls.inputs[0];
  macros.insert({{"T", type.name},
                 {"Bits", unsignedOf(type).name},
                 {"IS_REAL", flag(type.isReal())},
                 {"DIGITS", std::to_string(type.precision)},
                 {"LEAST_EXPONENT", fmt::format("({})", type.isReal() ? type.minExponent() : 0)},
                 {"MOST_EXPONENT", std::to_string(type.isReal() ? type.maxExponent() : 0)},
                 {"POSITION_BITS", std::to_string(tickets.positionBits)},
                 {"LIMIT", fmt::format("{:a}f", subject.limit)}});
  std::string text = pragmasFor(subject.needs);
  for (const auto& [name, value] : macros) text += fmt::format("#define {} {}\n", name, value);
  for (const std::string& file : files) text += embeddedSource("sweep/" + file).text;
  return text;
}

}  // namespace clgate::sweep_cases
