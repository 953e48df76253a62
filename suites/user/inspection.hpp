#pragma once

#include "core/casefile/kernel_case.hpp"

namespace clgate::user {

using namespace casefile;

// What the driver tells of a source's kernels; empty where it tells nothing. It takes a build of its own,
// with -cl-kernel-arg-info, so that the builds under test have the user's options alone. No failure is
// recorded.
const std::optional<Parameters>& inspect(const KernelCase& subject);

}  // namespace clgate::user
