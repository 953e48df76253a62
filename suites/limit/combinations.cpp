// Each limit of a kernel is used alone, and with each other one.
#include "suites/limit/kernel_limits.hpp"
#include "suites/limit/loads.hpp"
#include "suites/suite.hpp"

namespace clgate::limit_cases {
namespace {

CLGATE_SUITE(OneLimit, TableCase<KernelLimit>,
             Matrix("limit/alone/{row}/{path}")
                 .rows(kernelLimits())
                 .paths({BuildPath::source, BuildPath::binary})
                 .otherPathsFrom(Tier::nightly));

TEST_P(OneLimit, Runs) { useTogether({row()}); }

CLGATE_SUITE(LargePrivateArray, Case,
             Matrix("limit/alone/large_private_array").tier(Tier::nightly).exclusive());

TEST_P(LargePrivateArray, Runs) {
  useTogether({{"large_private_array", kPrivateMemory, [] { return size_t{16384}; }, loadPrivateArray}});
}

CLGATE_SUITE(PrivateArrays, Case, Matrix("limit/alone/private_array_that_grows"));

// A GPU's driver makes room for private memory when a launch first needs more.
TEST_P(PrivateArrays, Run) {
  useMostThatRuns("private_array", [](const Attempt& attempt) {
    for (const size_t bytes : {512, 2048, 256}) {
      LoadedKernel loaded{attempt};
      loadPrivateArray(loaded, attempt.of(bytes));
      loaded.run();
    }
  });
}

struct LimitPair {
  std::string name;
  std::vector<KernelLimit> limits;
  Tier tier;
  std::string batch;
};

// The gate tier has the pairs that bear on each other.
std::vector<LimitPair> limitPairs() {
  std::vector<LimitPair> pairs;
  const auto& limits = kernelLimits();
  for (auto first = limits.begin(); first != limits.end(); ++first) {
    for (auto second = first + 1; second != limits.end(); ++second) {
      if (first->family == second->family) continue;
      // A GPU keeps much memory for each context that has used a private array, so one worker runs those.
      const bool isPrivate = first->load == loadPrivateArray || second->load == loadPrivateArray;
      pairs.push_back({first->name + "/" + second->name,
                       {*first, *second},
                       (first->resources & second->resources) != 0 ? Tier::gate : Tier::nightly,
                       isPrivate ? "private" : first->name});
    }
  }
  std::ranges::stable_sort(pairs, {}, &LimitPair::batch);
  return pairs;
}

CLGATE_SUITE(TwoLimits, TableCase<LimitPair>, Matrix("limit/pair/{row}").rows(limitPairs()).numberedNames());

TEST_P(TwoLimits, Run) { useTogether(row().limits); }

}  // namespace
}  // namespace clgate::limit_cases
