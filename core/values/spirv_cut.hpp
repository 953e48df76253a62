#pragma once

#include "core/values/spirv_module.hpp"

namespace clgate {

// The module without its other kernels, and without the functions that only they call.
Module withOneKernel(const Module& module, const std::string& kernel);

}  // namespace clgate
