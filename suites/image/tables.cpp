#include "suites/image/tables.hpp"

namespace clgate::texture {
namespace {

KernelTable imageTable() {
  const Dialect common{.preamble = queryPreamble()};
  KernelTable table;
  addPixelKernels(table, common);
  addSamplerKernels(table, common);
  addQueryKernels(table, common);
  return table;
}

CLGATE_KERNEL_TABLE(ImageFunctions, "image", imageTable());

}  // namespace
}  // namespace clgate::texture
