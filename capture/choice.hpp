// Chooses the few launches of each kernel that are worth reading. clgate keeps the best of those.
#pragma once

#include "capture/kernels.hpp"

namespace clgate::capture {

// Counts the launch. Gives its rank, which no other launch of the kernel gets, or nothing where it is passed
// over. From best to worst: one with new sizes, a late one, and one with new values.
std::optional<int> rankOf(const KernelState& kernel, const NdRange& range);

}  // namespace clgate::capture
