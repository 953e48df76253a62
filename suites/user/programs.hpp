// Builds the programs of users' cases.
#pragma once

#include "core/casefile/kernel_case.hpp"
#include "fixtures/kernel/program.hpp"

namespace clgate::user {

using namespace casefile;

// Equal for programs that are built alike.
std::string identityOf(const CaseProgram& program);

// In the running case's context. A program that cannot take the path, as one of several in a pipeline, takes
// the nearest that it can.
cl::Program builtOnPath(const CaseProgram& program, BuildPath path);

}  // namespace clgate::user
