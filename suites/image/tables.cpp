#include "suites/image/tables.hpp"

namespace clgate::image {
namespace {

KernelTable imageTable() {
  const ProgramSettings common{.preamble = queryPreamble()};
  KernelTable table;
  addPixelKernels(table, common);
  addSamplerKernels(table, common);
  addQueryKernels(table, common);
  return table;
}

CLGATE_SUITE(ImageFunctions, KernelTableCase, kernelTable("image", imageTable()));
TEST_P(ImageFunctions, Kernel) { runKernel(); }

}  // namespace
}  // namespace clgate::image
