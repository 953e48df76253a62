// The atomics of OpenCL C 1.x: atomic_add and its like, and atom_add from the 32- and 64-bit extensions.
#include "suites/atomic/kernels.hpp"
#include "suites/atomic/tables.hpp"

namespace clgate::atomic {
namespace {

struct LegacyFunction {
  const char* name;
  Operation operation;
  const char* arguments;
  // The extensions come in two parts.
  const char* part;
};

constexpr auto kLegacyFunctions = std::to_array<LegacyFunction>({
    {"add", Operation::add, "p, x", "base"},
    {"sub", Operation::sub, "p, x", "base"},
    {"inc", Operation::inc, "p", "base"},
    {"dec", Operation::dec, "p", "base"},
    {"xchg", Operation::exchange, "p, x", "base"},
    {"cmpxchg", Operation::compareExchange, "p, y, x", "base"},
    {"min", Operation::min, "p, x", "extended"},
    {"max", Operation::max, "p, x", "extended"},
    {"and", Operation::bitAnd, "p, x", "extended"},
    {"or", Operation::bitOr, "p, x", "extended"},
    {"xor", Operation::bitXor, "p, x", "extended"},
});

TableKernel legacyKernel(const char* prefix, const LegacyFunction& function, const Scalar& type) {
  const std::string name = std::string(prefix) + function.name;
  return contended(name + "/" + type.name, [=] {
    return Contention{{type.name, type.name, type},
                      {{name, function.operation, fmt::format("r = {}({});", name, function.arguments)}}};
  });
}

}  // namespace

void addLegacyAtomics(KernelTable& table) {
  for (const LegacyFunction& function : kLegacyFunctions) {
    const std::string part = function.part;
    const ProgramSettings narrow{
        .needs = {"cl_khr_global_int32_" + part + "_atomics", "cl_khr_local_int32_" + part + "_atomics"},
        .preamble = kNoVectorizing};
    const ProgramSettings wide{.needs = {"int64", "cl_khr_int64_" + part + "_atomics"},
                               .preamble = kNoVectorizing};
    for (const Scalar& type : {kInt, kUint}) {
      addKernel(table, "core", {}, {}, legacyKernel("atomic_", function, type));
      addKernel(table, "int32", {}, narrow, legacyKernel("atom_", function, type));
    }
    for (const Scalar& type : {kLong, kUlong}) {
      addKernel(table, "int64_" + part, {}, wide, legacyKernel("atom_", function, type));
    }
    if (function.operation == Operation::exchange) {
      addKernel(table, "core_real", {}, {.hasIl = false}, legacyKernel("atomic_", function, kFloat));
    }
  }
}

}  // namespace clgate::atomic
