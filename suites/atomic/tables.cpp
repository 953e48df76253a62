#include "suites/atomic/tables.hpp"

namespace clgate::atomic {
namespace {

KernelTable atomicTable() {
  KernelTable table;
  addLegacyAtomics(table);
  addC11Atomics(table);
  addFences(table);
  return table;
}

CLGATE_SUITE(Atomics, KernelTableCase, kernelTable("atomic", atomicTable()));
TEST_P(Atomics, Kernel) { runKernel(); }

}  // namespace

void addC11Kernel(KernelTable& table, const std::vector<std::string>& features, const Scalar& type,
                  TableKernel entry) {
  // One kernel calls every function through generic pointers, and is left to the vectorizer.
  const bool vectorized = std::ranges::count(features, "generic_address_space") > 0;
  ProgramSettings settings{.language = 200, .preamble = vectorized ? "" : kNoVectorizing};
  std::string batch = "c11";
  for (const std::string& feature : features) {
    settings.needs.push_back("__opencl_c_" + feature);
    batch += "_" + feature;
  }
  if (type.bits == 64) {
    settings.needs.insert(settings.needs.end(),
                          {"cl_khr_int64_base_atomics", "cl_khr_int64_extended_atomics"});
    batch += "_wide";
  }
  // OpenCL's SPIR-V has atomics only for integers.
  settings.hasIl = !type.isReal();
  if (type.isReal()) batch += "_real";
  if (!type.isReal()) settings.needs.emplace_back(type.needs);
  addKernel(table, batch, {type.isReal() ? type : kInt}, settings, std::move(entry));
}

}  // namespace clgate::atomic
