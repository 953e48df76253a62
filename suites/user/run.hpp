#pragma once

#include "core/casefile/kernel_case.hpp"
#include "fixtures/kernel/program.hpp"

namespace clgate::user {

using namespace casefile;

// Builds, launches and checks. Throws std::invalid_argument or std::system_error where one of its files
// cannot be read.
void runCase(const KernelCase& subject, const std::string& id, BuildPath path, bool isTimed);

}  // namespace clgate::user
