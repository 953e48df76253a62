#include "suites/language/facts.hpp"

#include "core/values/host_data.hpp"
#include "core/values/operands.hpp"
#include "fixtures/journal/journal.hpp"
#include "fixtures/trace/judges.hpp"

namespace clgate::language {
namespace {

void checkFacts(const std::string& name, const Scalar& type, const std::vector<Fact>& list,
                const BuiltKernel& built) {
  auto out = poisoned<std::byte>(list.size() * type.bytes());
  std::vector<cl_uint> scratch(64);
  const auto given = iota<cl_uint>(64, 100);
  built.launch().global(1).run(out, cl_uint{1}, scratch, given);
  for (size_t i = 0; i < list.size(); ++i) {
    const Fact& fact = list[i];
    const Bits actual = unpacked(type, out, i);
    const Bits expected = type.isReal() ? type.nearest(static_cast<double>(fact.expected))
                                        : type.wrapped(static_cast<Wide>(fact.expected));
    if (actual == expected) continue;
    trace::rejectValue(type, out, i, expected);
    journal::fail({fmt::format("{}: wrong value of {}", name, fact.expression), 1, 1,
                   type.errorOfBits(actual, expected)},
                  fmt::format("{}: {} is {}, expected {}", name, fact.expression, type.shown(actual),
                              type.shown(expected)),
                  name + ": wrong values");
  }
}

}  // namespace

TableKernel facts(const std::string& name, const Scalar& type, const std::string& setUp,
                  const std::vector<Fact>& list) {
  const auto text = [=] {
    KernelText made{{fmt::format("global {}* out", type.name), "uint one", "global uint* scratch",
                     "constant uint* given"},
                    setUp};
    for (size_t i = 0; i < list.size(); ++i)
      made.body += fmt::format("\nout[{}] = ({});", i, list[i].expression);
    return made;
  };
  return {name, text, [=](const BuiltKernel& built) { checkFacts(name, type, list, built); }};
}

}  // namespace clgate::language
