// The files of this area fill one table, so that kernels with the same needs share a program.
#pragma once

#include "fixtures/tables/kernel_table.hpp"

namespace clgate::atomic {

void addLegacyAtomics(KernelTable& table);
void addC11Atomics(KernelTable& table);
void addFences(KernelTable& table);

// To the batch that is named after its features, which are given without "__opencl_c_".
void addC11Kernel(KernelTable& table, const std::vector<std::string>& features, const Scalar& type,
                  TableKernel entry);

}  // namespace clgate::atomic
