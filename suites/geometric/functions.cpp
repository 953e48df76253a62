// One kernel for each geometric function and type, which calls it at every width.
#include "fixtures/reference/math/geometric.hpp"
#include "fixtures/tables/math_kernels.hpp"

namespace clgate::geometric_cases {
namespace {

using namespace math;

// Each work-item has room for four components at each of four widths.
size_t resultIndex(size_t item, int width) { return 16 * item + 4 * (width - 1); }

KernelText geometricText(const Geometric& function, const Scalar& type) {
  KernelText text{
      {fmt::format("global {}* results", type.name), fmt::format("global const {}* operands", type.name)},
      fmt::format("  global {0}* out = results + 16 * get_global_id(0);\n"
                  "  const {0}4 p = vload4(2 * get_global_id(0), operands);\n",
                  type.name)};
  if (function.operands == 2) {
    text.body += fmt::format("  const {}4 q = vload4(2 * get_global_id(0) + 1, operands);\n", type.name);
  }
  for (int width = function.narrowest; width <= 4; ++width) {
    const std::string part = std::string("xyzw").substr(0, width);
    const std::string call =
        fmt::format("{}(p.{}{})", function.name, part, function.operands == 2 ? ", q." + part : "");
    text.body += function.givesVector && width > 1
                     ? fmt::format("  vstore{}({}, 0, out + {});\n", width, call, resultIndex(0, width))
                     : fmt::format("  out[{}] = {};\n", resultIndex(0, width), call);
  }
  return text;
}

std::string callText(const Geometric& function, const Vector& p, const Vector& q) {
  const auto shown = [](const Vector& vector) {
    return fmt::format("({:a})", fmt::join(std::vector<double>(vector.begin(), vector.end()), ", "));
  };
  return fmt::format("{}({}{})", function.name, shown(p), function.operands == 2 ? ", " + shown(q) : "");
}

void checkWidth(const Geometric& function, const Arithmetic& arithmetic, const std::vector<VectorPair>& pairs,
                const Column& out, int width) {
  const Scalar& type = arithmetic.type;
  ColumnCheck check(out, function.name + " on " + type.vector(width),
                    pairs.size() * (function.givesVector ? width : 1));
  for (size_t item = 0; item < pairs.size(); ++item) {
    const VectorPair& pair = pairs[item];
    const Vector p(pair.p.begin(), pair.p.begin() + width);
    const Vector q(pair.q.begin(), pair.q.begin() + width);
    auto components = function.expect(arithmetic, p, q);
    for (size_t lane = 0; lane < components.size(); ++lane) {
      Accepted& accepted = components[lane];
      // The embedded profile leaves the accuracy to the implementation. Prescribed results remain.
      const bool hasTolerance = accepted.ulps != 0 || accepted.absolute != 0;
      if (arithmetic.embedded && hasTolerance && !std::isnan(accepted.exact)) accepted.ulps = kUnbounded;
      const size_t index = resultIndex(item, width) + lane;
      const auto isRight = [&](Bits bits) { return accepts(arithmetic, accepted, type.valueOf(bits)); };
      if (isRight(out[index])) continue;

      const Exact actual = type.valueOf(out[index]);
      const WrongResult wrong{explained(arithmetic, accepted, actual),
                              withNearness(pair.kind, type, accepted, actual),
                              type.error(actual, accepted.exact)};
      const auto describe = [&] {
        return fmt::format("{}{} is {}", callText(function, p, q),
                           function.givesVector ? fmt::format(".s{}", lane) : "", type.shown(out[index]));
      };
      check.add(index, item, wrong, describe, isRight);
    }
  }
  check.report();
}

void checkGeometric(const Geometric& function, const Scalar& type, const BuiltKernel& built) {
  const Arithmetic arithmetic = deviceArithmetic(type);
  const auto pairs = vectorPairs(arithmetic, function.inputRange, built.thorough ? 8192 : 256);
  std::vector<Bits> components;
  for (const VectorPair& pair : pairs) {
    for (const Vector* vector : {&pair.p, &pair.q}) {
      for (const Exact value : *vector) components.push_back(type.nearest(static_cast<double>(value)));
    }
  }
  const Column operands = packed(type, components);
  Column out = poisoned(type, resultIndex(pairs.size(), 1));
  built.launch().global(pairs.size()).run(out.bytes, operands.bytes);
  for (int width = function.narrowest; width <= 4; ++width)
    checkWidth(function, arithmetic, pairs, out, width);
}

KernelTable geometricTable() {
  KernelTable table;
  for (const Scalar& type : kRealTypes) {
    table.push_back({fmt::format("functions_{}", type.name), {.needs = {type.needs}}});
    for (const Geometric& function : geometricFunctions()) {
      if (function.floatOnly && type != kFloat) continue;
      table.back().kernels.push_back(
          tableKernel(rowName(function.name, type), geometricText, checkGeometric, function, type));
    }
  }
  return table;
}

CLGATE_SUITE(GeometricFunctions, KernelTableCase, kernelTable("geometric", geometricTable()));
TEST_P(GeometricFunctions, Kernel) { runKernel(); }

}  // namespace
}  // namespace clgate::geometric_cases
