// A team's own cases in the suite. The variables of core/records/user_cases.hpp say where they are.
#pragma once

#include <string>
#include <vector>

namespace clgate::user {

// Runs before GoogleTest generates the cases. Gives the problems; a case that has one is left out.
std::vector<std::string> loadCases();

}  // namespace clgate::user
