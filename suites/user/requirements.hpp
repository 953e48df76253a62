// What a user's case needs of the device and the host. Each function ends the case where that is lacking.
#pragma once

#include "suites/user/user_executor.hpp"

namespace clgate::user {

// Before anything is built.
void requireFeatures(const KernelCase& subject);
// Once it is known how the kernels use the arguments.
void requireRoom(const UserExecutor& executor);

}  // namespace clgate::user
