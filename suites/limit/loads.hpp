// The loads of a LoadedKernel. Each adds that many bytes, or that many arguments.
#pragma once

#include "suites/limit/loaded_kernel.hpp"

namespace clgate::limit_cases {

// These three fill local memory up to `bytes`, with what earlier loads have taken.
void loadLocalArray(LoadedKernel& loaded, size_t bytes);
void loadLocalArgument(LoadedKernel& loaded, size_t bytes);
void loadLocalArrayAndArguments(LoadedKernel& loaded, size_t bytes);
void loadConstantBuffer(LoadedKernel& loaded, size_t bytes);
void loadConstantTable(LoadedKernel& loaded, size_t bytes);
void loadPrivateArray(LoadedKernel& loaded, size_t bytes);
void loadGlobalVariable(LoadedKernel& loaded, size_t bytes);
void loadPrintf(LoadedKernel& loaded, size_t bytes);

// Fills the arguments up to `bytes`, with those of earlier loads.
void loadStructArgument(LoadedKernel& loaded, size_t bytes);
void loadValueArguments(LoadedKernel& loaded, size_t count);
void loadBufferArguments(LoadedKernel& loaded, size_t count);
void loadLocalArguments(LoadedKernel& loaded, size_t count);
// The constant memory of earlier loads counts too.
void loadConstantArguments(LoadedKernel& loaded, size_t count);
void loadPipeArguments(LoadedKernel& loaded, size_t count);

void loadReadImages(LoadedKernel& loaded, size_t count);
void loadWriteImages(LoadedKernel& loaded, size_t count);
void loadReadWriteImages(LoadedKernel& loaded, size_t count);
// Adds an image to sample, unless an earlier load has one.
void loadSamplers(LoadedKernel& loaded, size_t count);

// For KernelPart::sums, where the work-items' sums repeat these.
inline auto repeating(std::vector<cl_uint> period) {
  return [period = std::move(period)](const Grid& grid) {
    std::vector<cl_uint> sums(grid.items);
    for (size_t id = 0; id < sums.size(); ++id) sums[id] = period[id % period.size()];
    return sums;
  };
}

}  // namespace clgate::limit_cases
