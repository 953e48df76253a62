// Follows each kernel object: where it comes from, and what its arguments are set to.
#pragma once

#include <variant>

#include "capture/programs.hpp"

namespace clgate::capture {

struct Unset {};
// A size without a value: local memory, or a null buffer.
struct SizeAlone {
  size_t bytes;
};
struct SvmAddress {
  const void* address;
};
// The string holds the bytes of a value or of a handle.
using SetArgument = std::variant<Unset, std::string, SizeAlone, SvmAddress>;

struct KernelOrigin {
  Build build;
  std::string name;
  // Equal for kernels of one name from equal builds.
  std::string id;
};

struct KernelState {
  std::shared_ptr<const KernelOrigin> origin;
  std::vector<SetArgument> arguments;
  // It reaches SVM through pointers that are no arguments.
  bool hasIndirectPointers = false;
};

Hooks kernelHooks();

// Empty for a handle that is no kernel.
std::optional<KernelState> stateOf(cl_kernel kernel);

}  // namespace clgate::capture
