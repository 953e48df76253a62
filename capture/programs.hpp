// Follows each program from its source or SPIR-V to an executable, also through a binary that some process of
// the application has saved.
#pragma once

#include "capture/hooks.hpp"
#include "core/casefile/kernel_case.hpp"

namespace clgate::capture {

struct Build {
  // Each has its options, and one file that is stored with the cases.
  std::vector<casefile::CaseProgram> units;
  std::string linkOptions;
  bool isLinked = false;
  bool isFromBinary = false;
  // Why its kernels cannot become cases; empty where they can.
  std::string obstacle;
  // Equal for builds of the same files and options.
  std::string id;
};

Hooks programHooks();

Build buildOf(cl_program program);

// Sets the case's program, and the build paths that the application took.
void setProgram(casefile::KernelCase& subject, const Build& build);

}  // namespace clgate::capture
