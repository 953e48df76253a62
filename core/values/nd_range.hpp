#pragma once

#include <functional>
#include <numeric>
#include <vector>

namespace clgate {

// The work-items of a launch, with a size for each axis.
struct NdRange {
  std::vector<size_t> global;
  // Empty where the driver chooses.
  std::vector<size_t> local;
  std::vector<size_t> offset;

  size_t items() const { return std::reduce(global.begin(), global.end(), size_t{1}, std::multiplies()); }
  size_t groupItems() const { return std::reduce(local.begin(), local.end(), size_t{1}, std::multiplies()); }
};

}  // namespace clgate
