// Comparisons and classes of reals, any, all, select and bitselect.
#include "fixtures/tables/exact_functions.hpp"
#include "fixtures/tables/whole_vector.hpp"

namespace clgate::relational_cases {
namespace {

struct RealComparison {
  const char* name;
  bool (*holds)(double, double);
};

constexpr auto kRealComparisons = std::to_array<RealComparison>({
    {"isequal", [](double a, double b) { return a == b; }},
    {"isnotequal", [](double a, double b) { return a != b; }},
    {"isgreater", [](double a, double b) { return a > b; }},
    {"isgreaterequal", [](double a, double b) { return a >= b; }},
    {"isless", [](double a, double b) { return a < b; }},
    {"islessequal", [](double a, double b) { return a <= b; }},
    {"islessgreater", [](double a, double b) { return std::islessgreater(a, b); }},
    {"isordered", [](double a, double b) { return !std::isunordered(a, b); }},
    {"isunordered", [](double a, double b) { return std::isunordered(a, b); }},
});

struct RealClass {
  const char* name;
  bool (*holds)(const Scalar&, Bits);
};

constexpr auto kRealClasses = std::to_array<RealClass>({
    {"isfinite", [](const Scalar& type, Bits a) { return type.isFinite(a); }},
    {"isnan", [](const Scalar& type, Bits a) { return type.isNan(a); }},
    {"isinf", [](const Scalar& type, Bits a) { return std::isinf(type.real(a)); }},
    {"isnormal",
     [](const Scalar& type, Bits a) { return std::isnormal(type.real(a)) && !type.isSubnormal(a); }},
    {"signbit", [](const Scalar& type, Bits a) { return (a & type.topBit()) != 0; }},
});

TableKernel predicateKernel(const std::string& name, const Scalar& type, size_t arity,
                            const std::function<bool(const Tuple&)>& holds) {
  return elementwise(rowName(name, type), [=] {
    Elementwise call{std::vector<Scalar>(arity, type), {signedOf(type)}};
    addPredicate(call.forms, name, name + (arity == 1 ? "(a)" : "(a, b)"), type, holds);
    return call;
  });
}

TableKernel anyOrAll(const Scalar& type, bool all) {
  const std::string name = all ? "all" : "any";
  return wholeVector(rowName(name, type), type, kInt, [=] {
    std::vector<VectorForm> forms;
    for (const int width : {1, 2, 3, 4, 8, 16}) {
      forms.push_back({name, "r = " + name + "(a);", width, 1, [=](const Lanes& in, int) -> Bits {
                         const auto set = std::count_if(in.a.begin(), in.a.begin() + width, [&](Bits lane) {
                           return (lane & type.topBit()) != 0;
                         });
                         return set >= (all ? width : 1) ? 1 : 0;
                       }});
    }
    return forms;
  });
}

Elementwise selectCall(const Scalar& type) {
  const auto choosingBy = [&](Bits tested) {
    return exactly(type, [=](const Tuple& in) { return (in[2] & tested) != 0 ? in[1] : in[0]; });
  };
  Elementwise call{{type, type, signedOf(type)}, {type}};
  const auto add = [&](const std::string& label, const std::string& statement) {
    call.forms.push_back({label, statement, choosingBy(type.mask()), {1}});
    call.forms.push_back({label, statement, choosingBy(type.topBit()), vectorWidths()});
  };
  add("select", "r = select(a, b, c);");
  add("select with an unsigned condition",
      fmt::format("r = select(a, b, as_{}#(c));", unsignedOf(type).name));
  return call;
}

Elementwise bitselectCall(const Scalar& type) {
  const LaneCheck check = exactly(type, [](const Tuple& in) { return (in[0] & ~in[2]) | (in[1] & in[2]); });
  return {{type, type, type}, {type}, {{"bitselect", "r = bitselect(a, b, c);", check}}};
}

KernelTable relationalTable() {
  KernelTable table;
  const auto add = [&](const Scalar& type, const TableKernel& entry) {
    addKernel(table, "relations", {type}, {.preamble = kNoVectorizing}, entry);
  };
  for (const Scalar& type : kRealTypes) {
    for (const RealComparison& test : kRealComparisons) {
      const auto holds = [=](const Tuple& in) { return test.holds(type.real(in[0]), type.real(in[1])); };
      add(type, predicateKernel(test.name, type, 2, holds));
    }
    for (const RealClass& test : kRealClasses) {
      const auto holds = [=](const Tuple& in) { return test.holds(type, in[0]); };
      add(type, predicateKernel(test.name, type, 1, holds));
    }
  }
  for (const Scalar& type : kScalarTypes) {
    add(type, elementwise(rowName("select", type), [=] { return selectCall(type); }));
    add(type, elementwise(rowName("bitselect", type), [=] { return bitselectCall(type); }));
    if (!type.isSigned()) continue;
    add(type, anyOrAll(type, false));
    add(type, anyOrAll(type, true));
  }
  return table;
}

CLGATE_SUITE(RelationalFunctions, KernelTableCase, kernelTable("relational", relationalTable()));
TEST_P(RelationalFunctions, Kernel) { runKernel(); }

}  // namespace
}  // namespace clgate::relational_cases
