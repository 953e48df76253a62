#pragma once

#include "core/casefile/kernel_case.hpp"

namespace clgate::user {

using namespace casefile;

// Runs a case's command with only the running case's device, and checks how it ends, what it prints, and that
// it launches a kernel.
void runCommandCase(const KernelCase& subject, const std::string& id);

}  // namespace clgate::user
