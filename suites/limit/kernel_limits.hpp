// The table of the limits that bound one kernel.
#pragma once

#include "suites/limit/loaded_kernel.hpp"

namespace clgate::limit_cases {

// What drivers take a limit from. Two limits bear on each other where they have one of these in common.
enum Resource : unsigned {
  kLocalMemory = 1 << 0,
  kPrivateMemory = 1 << 1,
  // Many GPUs also pass arguments in it.
  kConstantMemory = 1 << 2,
  kArgumentSpace = 1 << 3,
  kImageSlots = 1 << 4,
  // Drivers pass these in arguments of their own, behind the kernel's.
  kHiddenArguments = 1 << 5,
  // The gaps that align each part of local memory.
  kLocalPadding = 1 << 6,
  kEveryResource = ~0U,
};

struct KernelLimit {
  std::string name;
  unsigned resources;
  // Ends the case as unsupported where the device lacks the feature.
  size_t (*value)();
  void (*load)(LoadedKernel&, size_t amount);
  // The arguments that it adds, whatever the amount.
  size_t arguments = 0;
  // It also adds an argument for each of the amount.
  bool countsArguments = false;
  // Limits of one family are ways to use the same thing, and are not tried together.
  std::string family = name;
};

// In the order in which they are loaded: one that takes what is left of something follows those that use it.
const std::vector<KernelLimit>& kernelLimits();

// Runs one kernel that uses all of them, at the largest share of their values that the driver takes.
void useTogether(const std::vector<KernelLimit>& limits);

}  // namespace clgate::limit_cases
