// What the dynamic linker's trace (LD_DEBUG=files,libs) of a user's program says of OpenCL. A loader that is
// left without drivers loads no layer either, so only the trace can tell why.
#pragma once

#include <set>

#include "gate/doctor/clue.hpp"
#include "gate/store/files.hpp"

namespace clgate::doctor {

struct TriedDriver {
  std::string library;
  // Empty where it loads.
  std::string error;
  Clues clues;
};

struct ProgramTrace {
  std::set<std::string> loaders;
  bool hasLookedForLoader = false;
  std::vector<TriedDriver> drivers;
};

// One file for each process.
ProgramTrace readProgramTrace(const std::vector<fs::path>& files);

}  // namespace clgate::doctor
