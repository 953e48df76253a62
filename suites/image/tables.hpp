// These files fill one table, so that kernels with the same needs share a program.
#pragma once

#include "suites/image/launches.hpp"

namespace clgate::image {

// The functions that the query kernels call.
std::string queryPreamble();

void addPixelKernels(KernelTable& table, const ProgramSettings& common);
void addSamplerKernels(KernelTable& table, const ProgramSettings& common);
void addQueryKernels(KernelTable& table, const ProgramSettings& common);

}  // namespace clgate::image
