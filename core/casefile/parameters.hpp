// Whether a case's arguments fit its kernels.
#pragma once

#include "core/casefile/kernel_case.hpp"

namespace clgate::casefile {

// Throws where the file is not a valid module of OpenCL kernels.
SpirvFile readModule(const fs::path& file);

// Each way in which the step does not fit.
std::vector<std::string> misfits(const KernelCase& kernelCase, const Step& step, const Parameters& kernels);

}  // namespace clgate::casefile
