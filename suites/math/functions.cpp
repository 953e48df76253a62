// The math functions and arithmetic operators, and what the math options promise for them.
#include <map>
#include <set>

#include "fixtures/tables/math_kernels.hpp"

namespace clgate::math {
namespace {

// Where one overload is missing, the kernels of its batch are built one by one. So the rarer ones go apart.
std::map<std::string, std::vector<Function>> functionsByBatch() {
  std::map<std::string, std::vector<Function>> batches;
  for (const Function& function : mathFunctions()) {
    const char* byValue = function.shape.scalarInputs.empty() ? "functions" : "with_scalars";
    batches[storesThroughPointer(function) ? "with_pointers" : byValue].push_back(function);
  }
  return batches;
}

std::vector<Function> changed(const std::vector<std::string>& names, void (*change)(Function&)) {
  std::vector<Function> functions;
  for (const std::string& name : names) {
    change(functions.emplace_back(mathFunction(name)));
    functions.back().shape.scalarInputs.clear();
  }
  return functions;
}

void addVariant(KernelTable& table, const Variant& variant, const std::vector<Function>& functions,
                const Scalar& type = kFloat) {
  addBatches(table, variant.name, functions, type, variant);
}

KernelTable mathTable() {
  KernelTable table;
  const auto batches = functionsByBatch();
  for (const auto& [batch, functions] : batches) {
    for (const Scalar& type : kRealTypes) addBatches(table, batch, functions, type);
  }
  addBatches(table, "reduced", reducedFunctions(), kFloat);
  const ProgramSettings generic{.needs = {"__opencl_c_generic_address_space"}, .language = 200};
  for (const Scalar& type : kRealTypes) {
    addVariant(table, {"variants", {}, Pointers::globalAndLocal, Tier::nightly}, batches.at("with_pointers"),
               type);
    addVariant(table, {"generic", generic, Pointers::generic, type == kFloat ? Tier::gate : Tier::nightly},
               batches.at("with_pointers"), type);
  }

  addVariant(
      table,
      {"correctly_rounded",
       {.needs = {"fp32_exact_divide_sqrt"}, .options = "-cl-fp32-correctly-rounded-divide-sqrt"}},
      changed({"divide", "reciprocal", "sqrt"}, [](Function& function) { function.bounds = {kRounded}; }));
  for (const Scalar& type : {kFloat, kDouble}) {
    addVariant(table, {"denorms_are_zero", {.options = "-cl-denorms-are-zero"}},
               changed({"multiply", "divide", "exp", "log", "sqrt"},
                       [](Function& function) { function.mayFlush = true; }),
               type);
  }
  // The relaxed bounds came with OpenCL C 2.0. The first option includes the second.
  auto relaxed = relaxedFunctions();
  addVariant(table, {"fast_relaxed", {.language = 200, .options = "-cl-fast-relaxed-math"}}, relaxed);
  const std::set<std::string> few{"divide", "exp", "log", "pow", "sin"};
  std::erase_if(relaxed, [&](const Function& function) { return !few.contains(function.name); });
  addVariant(table, {"unsafe", {.language = 200, .options = "-cl-unsafe-math-optimizations"}}, relaxed);
  return table;
}

CLGATE_SUITE(MathFunctions, KernelTableCase, kernelTable("math", mathTable()));
TEST_P(MathFunctions, Kernel) { runKernel(); }

}  // namespace
}  // namespace clgate::math
