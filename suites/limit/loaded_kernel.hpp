// A kernel that is put together from loads. Each load uses one limit: it adds arguments, code on both sides
// of the kernel's one barrier, and a check. So any loads can be tried together.
#pragma once

#include <CL/opencl.hpp>
#include <span>

#include "suites/limit/attempt.hpp"

namespace clgate::limit_cases {

// The kernel is launched twice, and `turn` counts its launches from 1. Checks follow the last.
inline constexpr cl_uint kLastTurn = 2;

// The kernel has this function too.
constexpr cl_uint scramble(size_t a, size_t b) {
  return static_cast<cl_uint>((a + 1) * 2654435761U) ^ static_cast<cl_uint>((b + 1) * 40503U);
}

// A sum in which each place has its own weight, so that values that are swapped change it. The kernel has
// this function too.
constexpr cl_uint weighted(size_t place, cl_uint value) {
  return static_cast<cl_uint>(2 * place + 1) * value;
}

// The one-dimensional range that ran.
struct Grid {
  size_t items;
  size_t groupItems;
};

// Its code may use the uints `turn`, `id`, `items`, `group`, `local_id` and `group_items`.
struct KernelPart {
  // Starts the signature of a wrong result.
  std::string name;
  // In the kernel's outermost scope.
  std::string beforeBarrier;
  // It adds to `sum`, which starts at 0.
  std::string afterBarrier;
  // Gives each work-item's `sum`. Unset where the part has only `checkObjects`.
  std::function<std::vector<cl_uint>(const Grid&)> sums;
  std::function<void(const cl::Program&)> checkObjects;
};

enum class GroupChoice {
  // Far from any limit.
  small,
  // CL_KERNEL_WORK_GROUP_SIZE.
  largest,
  // By reqd_work_group_size.
  required,
  // The launch gives no local size.
  drivers,
};

struct LoadedKernel {
  struct Argument {
    std::string declaration;
    size_t size;
    // Empty for local memory.
    std::vector<std::byte> value;
  };

  void addValue(const std::string& declaration, std::span<const std::byte> value, size_t alignment);
  void addMemory(const std::string& declaration, const cl::Memory& object);
  void addSampler(const std::string& declaration, const cl::Sampler& object);
  void addLocal(const std::string& declaration, size_t bytes);

  // Builds it on the case's path, checks what it says of itself, launches it, and checks each part.
  void run() const;

  Attempt attempt;
  std::string programScope;
  bool needsNewerLanguage = false;
  std::vector<KernelPart> parts;
  // Those that follow the kernel's own output buffer.
  std::vector<Argument> arguments;
  std::vector<cl::Memory> memoryObjects;
  std::vector<cl::Sampler> samplers;
  // What one launch prints, in any order.
  std::string printed;

  GroupChoice groupChoice = GroupChoice::small;
  size_t requiredGroupItems = 0;
  size_t groups = 3;

  // What the loads so far have taken of the limits that several of them share.
  size_t argumentBytes = sizeof(cl_ulong);
  size_t localBytes = 0;
  size_t privateBytes = 0;
  size_t constantArguments = 0;
  size_t readImages = 0;
};

// Ends the case as unsupported unless there is room for that much private memory in each work-item.
void requirePrivateMemory(size_t bytes, size_t launchedItems);

}  // namespace clgate::limit_cases
