// Builds a reproducer and runs it, as the vendor will.
#pragma once

#include "core/system/process.hpp"

namespace clgate::repro {

inline constexpr const char* kSourceFile = "repro.c";
inline constexpr const char* kBuildCommand = "cc repro.c -lOpenCL -lm";

struct ReproducerRun {
  enum class State { notBuilt, reproduced, notReproduced };

  State state = State::notBuilt;
  // "exit status 1"; or why it was not built.
  std::string how;
  // The end of what it, or the compiler, printed.
  std::string output;
};

// Leaves a.out and its output in the folder.
ReproducerRun tryReproducer(const fs::path& folder, const Environment& environment, Seconds limit);

}  // namespace clgate::repro
