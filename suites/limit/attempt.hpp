// A driver may refuse valid work for lack of resources. So a case tries its limit in full, and then ever
// smaller shares of it, and records the share that ran. A later run blocks where that share is smaller.
//
// It is the share that is recorded, and not the amount, since some limits follow the host's free memory. The
// verdict compares the advertised amounts, and knows which those are.
#pragma once

#include <functional>
#include <string>

#include "fixtures/objects/info.hpp"

namespace clgate::limit_cases {

// One try at a share of a limit.
struct Attempt {
  size_t numerator;
  size_t denominator;
  // A refusal of the last and smallest share fails the case.
  bool isLast = false;

  // This share of `limit`, and at least 1.
  size_t of(size_t limit) const;
  // Ends the attempt, as the driver has shown that it takes less. `how` holds no values.
  [[noreturn]] void refused(const std::string& how) const;
};

// Calls `use` until an attempt is not refused, as it is by a call that fails for lack of resources. `what`
// names the limit in findings.
void useMostThatRuns(const std::string& what, const std::function<void(const Attempt&)>& use);

// Records an amount that the verdict does not compare by itself, and that does not follow the host. A later
// run blocks where it has fallen below the nearest of 1, 2, 3, 4, 6, 8, 12, 16 and so on.
void recordAmount(const std::string& what, size_t amount);

// A cl_uint limit of `feature` that the verdict does not compare, but no more than `most`. It is recorded.
size_t usedLimit(const char* feature, InfoName limit, size_t most);

// `bytes`, or as much of it as requireLargeMemory() allows on this device and host with room to spare.
size_t withinMemoryBudget(size_t bytes);

// An advertised limit, by its name in core/functions/device_queries.hpp; 0 where the device has none.
size_t advertised(const std::string& limit);

}  // namespace clgate::limit_cases
