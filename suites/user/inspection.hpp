#pragma once

#include "core/casefile/kernel_case.hpp"

namespace clgate::user {

using namespace casefile;

// What its module tells of a program's kernels, or else the driver; null where that tells nothing. The driver
// needs a build of its own, with -cl-kernel-arg-info, so that the builds under test have the user's options
// alone. No failure is recorded.
const Parameters* parametersOf(const CaseProgram& program);

}  // namespace clgate::user
