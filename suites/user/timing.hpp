#pragma once

#include "suites/user/user_executor.hpp"

namespace clgate::user {

// Stores repeats of the time that all of a case's launches take, each on the first contents of the arguments
// that are placed. `firstSeconds` is what they took when the case was checked.
void timeRuns(UserExecutor& executor, const UserExecutor::InitialData& initial, double firstSeconds);

}  // namespace clgate::user
