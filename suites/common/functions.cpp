#include "fixtures/tables/math_kernels.hpp"

namespace clgate::common_cases {
namespace {

using namespace math;

KernelTable commonTable() {
  KernelTable table;
  for (const Scalar& type : kRealTypes) addBatches(table, "functions", commonFunctions(), type);
  return table;
}

CLGATE_SUITE(CommonFunctions, KernelTableCase, kernelTable("common", commonTable()));
TEST_P(CommonFunctions, Kernel) { runKernel(); }

}  // namespace
}  // namespace clgate::common_cases
