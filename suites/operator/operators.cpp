// The operators, but for arithmetic on reals. Operands never overflow a signed type or divide by zero.
#include "fixtures/tables/exact_functions.hpp"

namespace clgate::operator_cases {
namespace {

using integer::fits;

struct BinaryOperator {
  const char* symbol;
  integer::Reference reference;
};

constexpr BinaryOperator kAdd{"+", [](const Scalar&, const Arguments& x) { return x.a + x.b; }};
constexpr BinaryOperator kSubtract{"-", [](const Scalar&, const Arguments& x) { return x.a - x.b; }};
constexpr BinaryOperator kMultiply{"*", integer::product};
constexpr BinaryOperator kDivide{"/", [](const Scalar&, const Arguments& x) { return x.a / x.b; }};
constexpr BinaryOperator kRemainder{"%", [](const Scalar&, const Arguments& x) { return x.a % x.b; }};
constexpr std::array kShifts{BinaryOperator{"<<", integer::shiftedLeft},
                             BinaryOperator{">>", integer::shiftedRight}};
constexpr std::array kBitwise{
    BinaryOperator{"&", [](const Scalar&, const Arguments& x) { return x.a & x.b; }},
    BinaryOperator{"|", [](const Scalar&, const Arguments& x) { return x.a | x.b; }},
    BinaryOperator{"^", [](const Scalar&, const Arguments& x) { return x.a ^ x.b; }}};

// Scalars narrower than an int are computed as ints. The lanes of vectors are not.
const Scalar& promoted(const Scalar& type) { return type.bits < kInt.bits ? kInt : type; }

std::string operatorLabel(const std::string& symbol) { return "operator" + symbol; }

CallForm plainForm(const BinaryOperator& op, const Scalar& type) {
  return {operatorLabel(op.symbol), fmt::format("r = a {} b;", op.symbol),
          integerCheck({type, type}, type, op.reference)};
}

CallForm compoundForm(const BinaryOperator& op, const Scalar& type) {
  return {operatorLabel(op.symbol) + "=", fmt::format("r = a; r {}= b;", op.symbol),
          integerCheck({type, type}, type, op.reference)};
}

// Compilers have other instructions for a constant operand.
CallForm constantForm(const BinaryOperator& op, const Scalar& type, int constant) {
  return {fmt::format("{} with the constant {}", operatorLabel(op.symbol), constant),
          fmt::format("r = a {} ({}){};", op.symbol, type.name, constant),
          exactly(type, [=](const Tuple& in) {
            return type.wrapped(op.reference(type, {type.integer(in[0]), constant}));
          })};
}

Elementwise arithmetic(const BinaryOperator& op, const Scalar& type) {
  Elementwise call{{type, type}, {type}, {plainForm(op, type)}, {}, {compoundForm(op, type)}};
  call.adjust = [=](std::vector<Tuple>& tuples) {
    const Scalar& range = type.isSigned() ? type : promoted(type);
    if (!range.isSigned()) return;
    shrinkUntil(tuples, {type, type}, [&](const Arguments& x) { return fits(range, op.reference(type, x)); });
  };
  return call;
}

Elementwise division(const Scalar& type) {
  Elementwise call{{type, type}, {type}};
  for (const BinaryOperator& op : {kDivide, kRemainder}) {
    call.forms.push_back(plainForm(op, type));
    call.variants.push_back(compoundForm(op, type));
  }
  call.variants.push_back(constantForm(kDivide, type, 7));
  call.variants.push_back(constantForm(kRemainder, type, 10));
  call.adjust = [=](std::vector<Tuple>& tuples) {
    for (Tuple& in : tuples) {
      if (in[1] == 0 || !fits(type, type.integer(in[0]) / type.integer(in[1]))) in[1] = 3;
    }
  };
  return call;
}

// A scalar meets the lanes of other tuples, so the operands are small enough for any pairing, and not zero.
Elementwise arithmeticWithScalar(const Scalar& type) {
  Elementwise call{{type, type}, {type}};
  for (const BinaryOperator& op : {kAdd, kMultiply, kDivide, kRemainder})
    call.variants.push_back(withScalars(plainForm(op, type), "b"));
  for (const BinaryOperator& op : {kSubtract, kDivide})
    call.variants.push_back(withScalars(plainForm(op, type), "a"));
  call.variants.push_back(withScalars(compoundForm(kSubtract, type), "b"));
  call.adjust = [=](std::vector<Tuple>& tuples) {
    for (Tuple& in : tuples) {
      for (const size_t i : {0, 1}) {
        if (type.isSigned()) in[i] = type.wrapped(type.integer(in[i]) % (Wide{1} << (type.bits / 2 - 1)));
        if (in[i] == 0) in[i] = 5;
      }
    }
  };
  return call;
}

LaneCheck scalarShiftCheck(const BinaryOperator& op, const Scalar& type) {
  const Scalar& wide = promoted(type);
  const auto result = [=](const Tuple& in) {
    return wide.integer(wide.wrapped(op.reference(wide, {type.integer(in[0]), type.integer(in[1])})));
  };
  const LaneCheck strict = exactly(type, [=](const Tuple& in) { return type.wrapped(result(in)); });
  // What a signed type makes of an int beyond its range is the implementation's choice.
  return [=](const Tuple& in, const Tuple& out) {
    return type.isSigned() && !fits(type, result(in)) ? std::nullopt : strict(in, out);
  };
}

Elementwise shifts(const Scalar& type) {
  Elementwise call{{type, type}, {type}};
  for (const BinaryOperator& op : kShifts) {
    const auto add = [&](std::vector<CallForm>& forms, const CallForm& form) {
      forms.push_back({form.label, form.statement, scalarShiftCheck(op, type), {1}});
      forms.push_back({form.label, form.statement, form.check, vectorWidths()});
    };
    add(call.forms, plainForm(op, type));
    add(call.variants, compoundForm(op, type));
    call.variants.push_back(withScalars(plainForm(op, type), "b"));
    call.variants.push_back(constantForm(op, type, 2 * type.bits - 3));
    if (type.bits < kInt.bits) call.variants.back().widths = vectorWidths();
  }
  call.adjust = [=](std::vector<Tuple>& tuples) {
    for (Bits count = 0; count <= 65; ++count)
      tuples.push_back({type.topBit() | (0x1234'5678'9ABC'DEF1 & type.mask()), count});
  };
  return call;
}

Elementwise bitwise(const Scalar& type) {
  Elementwise call{{type, type}, {type}};
  for (const BinaryOperator& op : kBitwise) {
    call.forms.push_back(plainForm(op, type));
    call.variants.push_back(compoundForm(op, type));
    call.variants.push_back(withScalars(plainForm(op, type), "b"));
  }
  call.forms.push_back(
      {"operator~", "r = ~a;", exactly(type, [=](const Tuple& in) { return ~in[0] & type.mask(); })});
  return call;
}

Elementwise signs(const Scalar& type) {
  const LaneCheck negated = realCheck(type, type, [=](const Tuple& in) {
    return type.isReal() ? in[0] ^ type.topBit() : type.wrapped(-type.integer(in[0]));
  });
  const LaneCheck same = realCheck(type, type, [](const Tuple& in) { return in[0]; });
  return {{type},
          {type},
          {{"unary operator-", "r = -a;", negated}, {"unary operator+", "r = +a;", same}},
          [=](std::vector<Tuple>& tuples) {
            if (type.isSigned())
              std::erase_if(tuples, [&](const Tuple& in) { return in[0] == type.topBit(); });
          }};
}

// r is the expression's value, and s the variable's afterwards.
CallForm stepForm(const Scalar& type, const std::string& expression, int valueStep, int variableStep) {
  const LaneCheck check = [=](const Tuple& in, const Tuple& out) -> std::optional<WrongResult> {
    const Bits value = type.wrapped(Wide{in[0]} + valueStep);
    const Bits variable = type.wrapped(Wide{in[0]} + variableStep);
    if (out[0] == value && out[1] == variable) return std::nullopt;
    return WrongResult{fmt::format("expected {}, leaving {}", type.shown(value), type.shown(variable))};
  };
  return {expression, "s = a; r = " + expression + ";", check};
}

Elementwise increments(const Scalar& type) {
  Elementwise call{{type}, {type, type}, {stepForm(type, "++s", 1, 1), stepForm(type, "s--", 0, -1)}};
  call.variants = {stepForm(type, "s++", 0, 1), stepForm(type, "--s", -1, -1)};
  call.adjust = [=](std::vector<Tuple>& tuples) {
    if (!type.isSigned()) return;
    std::erase_if(tuples,
                  [&](const Tuple& in) { return in[0] == type.topBit() || in[0] == type.topBit() - 1; });
  };
  return call;
}

std::partial_ordering ordering(const Scalar& type, Bits a, Bits b) {
  if (type.isReal()) return type.real(a) <=> type.real(b);
  return type.integer(a) <=> type.integer(b);
}

struct ComparisonOperator {
  const char* symbol;
  bool (*holds)(std::partial_ordering);
  // The operand that is also tried as a scalar.
  const char* scalar;
};

constexpr auto kComparisonOperators = std::to_array<ComparisonOperator>({
    {"==", [](std::partial_ordering order) { return std::is_eq(order); }, "b"},
    {"!=", [](std::partial_ordering order) { return std::is_neq(order); }, "a"},
    {"<", [](std::partial_ordering order) { return std::is_lt(order); }, "b"},
    {"<=", [](std::partial_ordering order) { return std::is_lteq(order); }, "a"},
    {">", [](std::partial_ordering order) { return std::is_gt(order); }, "a"},
    {">=", [](std::partial_ordering order) { return std::is_gteq(order); }, "b"},
});

Elementwise comparisons(const Scalar& type) {
  Elementwise call{{type, type}, {signedOf(type)}};
  for (const ComparisonOperator& op : kComparisonOperators) {
    const CallForm onVectors =
        addPredicate(call.forms, operatorLabel(op.symbol), fmt::format("a {} b", op.symbol), type,
                     [=](const Tuple& in) { return op.holds(ordering(type, in[0], in[1])); });
    call.variants.push_back(withScalars(onVectors, op.scalar));
  }
  return call;
}

Elementwise logical(const Scalar& type) {
  const auto truth = [=](Bits value) { return std::is_neq(ordering(type, value, 0)); };
  Elementwise call{{type, type}, {signedOf(type)}};
  const CallForm both = addPredicate(call.forms, "operator&&", "a && b", type,
                                     [=](const Tuple& in) { return truth(in[0]) && truth(in[1]); });
  const CallForm either = addPredicate(call.forms, "operator||", "a || b", type,
                                       [=](const Tuple& in) { return truth(in[0]) || truth(in[1]); });
  addPredicate(call.forms, "operator!", "!a", type, [=](const Tuple& in) { return !truth(in[0]); });
  call.variants.push_back(withScalars(both, "b"));
  call.variants.push_back(withScalars(either, "a"));
  for (const bool evaluatedIf : {true, false}) {
    const char* symbol = evaluatedIf ? "&&" : "||";
    call.forms.push_back(
        {"short circuit of " + operatorLabel(symbol),
         fmt::format("r = 0; (void)(a {} (r = 1));", symbol),
         realCheck(type, signedOf(type),
                   [=](const Tuple& in) -> Bits { return truth(in[0]) == evaluatedIf ? 1 : 0; }),
         {1}});
  }
  return call;
}

Elementwise ternary(const Scalar& type) {
  const auto choosingBy = [&](Bits tested, const std::vector<int>& widths) {
    return CallForm{"operator?:", "r = c ? a : b;",
                    exactly(type, [=](const Tuple& in) { return (in[2] & tested) != 0 ? in[0] : in[1]; }),
                    widths};
  };
  const CallForm whole = choosingBy(type.mask(), {1});
  const CallForm byLane = choosingBy(type.topBit(), vectorWidths());
  return {{type, type, signedOf(type)},
          {type},
          {whole, byLane},
          {},
          {withScalars(whole, "c"), withScalars(byLane, "b")}};
}

KernelTable operatorTable() {
  KernelTable table;
  for (const Scalar& type : kScalarTypes) {
    const auto add = [&](const char* family, const char* name,
                         const std::function<Elementwise(const Scalar&)>& describe, int language = 110) {
      addWithVariants(
          table, family, {type}, rowName(name, type), [=] { return describe(type); }, language);
    };
    add("relations", "comparison", comparisons);
    add("relations", "ternary", ternary);
    addKernel(table, "relations", {type}, {.preamble = kNoVectorizing},
              elementwise(rowName("unary", type), [=] { return signs(type); }));
    if (type.isReal()) {
      add("real_logic", "logical", logical, 120);
      continue;
    }
    add("relations", "logical", logical);
    add("arithmetic", "add", [](const Scalar& of) { return arithmetic(kAdd, of); });
    add("arithmetic", "subtract", [](const Scalar& of) { return arithmetic(kSubtract, of); });
    add("arithmetic", "multiply", [](const Scalar& of) { return arithmetic(kMultiply, of); });
    add("arithmetic", "divide", division);
    add("arithmetic", "arithmetic_with_scalar", arithmeticWithScalar);
    add("bits", "increment", increments);
    add("bits", "shift", shifts);
    add("bits", "bitwise", bitwise);
  }
  return table;
}

CLGATE_SUITE(Operators, KernelTableCase, kernelTable("operator", operatorTable()));
TEST_P(Operators, Kernel) { runKernel(); }

}  // namespace
}  // namespace clgate::operator_cases
