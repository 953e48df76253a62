// The vector load and store functions, with pointers to each named address space and with generic ones.
#include "suites/load_store/transfer.hpp"

namespace clgate {
namespace {

void addTransfer(KernelTable& table, Transfer transfer) {
  const std::string family = transfer.converts() ? "halves" : "vectors";
  addKernel(table, family, {transfer.value}, {.preamble = kNoVectorizing},
            transferKernel(rowName(transfer.function, transfer.value), transfer));
  transfer.generic = true;
  const bool inGate = transfer.value == kFloat;
  addKernel(table, inGate ? "generic_float" : "generic", {transfer.value},
            {.needs = {"__opencl_c_generic_address_space"}, .language = 200, .preamble = kNoVectorizing},
            transferKernel(rowName(transfer.function, transfer.value) + "/generic", transfer),
            inGate ? Tier::gate : Tier::nightly);
}

KernelTable transferTable() {
  KernelTable table;
  for (const Scalar& type : kScalarTypes) {
    addTransfer(table, {.function = "vload", .value = type, .element = type});
    addTransfer(table, {.function = "vstore", .value = type, .element = type, .stores = true});
  }
  addTransfer(table, {.function = "vload_half", .value = kFloat, .element = kHalf});
  addTransfer(table, {.function = "vloada_half", .value = kFloat, .element = kHalf, .aligned = true});
  for (const Scalar& type : {kFloat, kDouble}) {
    addTransfer(table, {.function = "vstore_half", .value = type, .element = kHalf, .stores = true});
    addTransfer(
        table,
        {.function = "vstorea_half", .value = type, .element = kHalf, .stores = true, .aligned = true});
  }
  return table;
}

CLGATE_SUITE(LoadsAndStores, KernelTableCase, kernelTable("load_store", transferTable()));
TEST_P(LoadsAndStores, Kernel) { runKernel(); }

}  // namespace
}  // namespace clgate
