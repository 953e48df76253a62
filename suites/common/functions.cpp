#include "fixtures/math/kernels.hpp"

namespace clgate::math {
namespace {

KernelTable commonTable() {
  KernelTable table;
  for (const Scalar& type : kRealTypes) addBatches(table, "functions", commonFunctions(), type);
  return table;
}

CLGATE_KERNEL_TABLE(CommonFunctions, "common", commonTable());

}  // namespace
}  // namespace clgate::math
