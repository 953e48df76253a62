// For `clgate capture`: keeps what a case does on a driver, and judges nothing (core/records/user_cases.hpp).
#pragma once

#include "core/casefile/kernel_case.hpp"
#include "fixtures/kernel/program.hpp"

namespace clgate::user {

using namespace casefile;

// False, and does nothing, in an ordinary run.
bool observeIfAsked(const KernelCase& subject, const std::string& id, BuildPath path);

}  // namespace clgate::user
