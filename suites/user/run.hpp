#pragma once

#include "core/casefile/kernel_case.hpp"
#include "fixtures/kernel/build_path.hpp"

namespace clgate::user {

using namespace casefile;

// Builds, launches and checks. Throws std::invalid_argument or std::system_error where a file lets it down.
void runCase(const KernelCase& subject, const std::string& id, BuildPath path);

}  // namespace clgate::user
