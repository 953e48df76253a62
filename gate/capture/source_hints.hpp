// What a kernel's text says of the ways in which its output may rightly change with the driver.
#pragma once

#include "core/casefile/kernel_case.hpp"

namespace clgate::capture {

struct SourceHints {
  bool usesReals = false;
  bool usesDoubles = false;
  // Through native_ or half_ functions, or a build option.
  bool allowsCoarseMath = false;
  // As where work-items append to a list, in whichever order they happen to run.
  bool usesResultOfAtomic = false;
  // A group may then read what the group before it left there.
  bool usesLocalMemory = false;
  // Its work-items may wait for each other, or count on their places in sub-groups.
  bool mayDependOnSchedule = false;
  // The names in its text.
  std::set<std::string> words;
};

// From the functions and macros that the kernel names, and those that they name. Without a preprocessor a
// hint may be set in vain.
SourceHints hintsOf(const casefile::CaseProgram& program, const std::string& kernel);

}  // namespace clgate::capture
