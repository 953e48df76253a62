// The ids of random cases: `random/kernel/<version>/<seed>/<path>`, for the program that several kernels
// share `random/kernel/<version>/program/<first seed>/<path>`, and `random/commands/<version>/<seed>`. The
// suite lists the first seeds, and runs any other that it is asked for.
#pragma once

#include <optional>
#include <vector>

#include "core/records/case_record.hpp"

namespace clgate {

inline bool isRandomCase(std::string_view id) { return id.starts_with("random/"); }
// Not a case, but the GoogleTest test with which a worker runs each unlisted id that matches it.
inline bool isStandIn(std::string_view id) {
  return isRandomCase(id) && id.find('*') != std::string_view::npos;
}

// Whether a call failed while a random case's commands ran. After a fault on a GPU, nothing else works in
// that process.
bool mayHaveFaultedDevice(const CaseRecord& record);

namespace random {

// Baselines hold these ids, so a generator that gives a seed another meaning takes the next version.
inline constexpr std::string_view kKernelArea = "random/kernel/1/";
inline constexpr std::string_view kCommandsArea = "random/commands/1/";

inline constexpr uint64_t kGateSeeds = 400;
// The `il` cases of the gate's later seeds belong to the nightly tier.
inline constexpr uint64_t kGateIlSeeds = 60;
inline constexpr uint64_t kNightlySeeds = 5000;
inline constexpr uint64_t kGateGraphs = 400;
inline constexpr uint64_t kNightlyGraphs = 3000;
inline constexpr uint64_t kLastSeed = 999'999'999'999;
// Neighbouring seeds go to one worker. Their kernels share a program, and so its build path and options.
inline constexpr uint64_t kSeedsPerProgram = 20;

inline uint64_t programOf(uint64_t seed) { return seed / kSeedsPerProgram; }
// "source", "link" or "binary". The gate's seeds are also built from SPIR-V.
const char* pathOf(uint64_t seed);

struct RandomId {
  uint64_t seed = 0;
  bool isIl = false;
  bool isProgram = false;
  // Of commands, and not a kernel.
  bool isGraph = false;

  std::string text() const;
  std::string standIn() const;
  // Empty where the suite does not list it.
  std::optional<Tier> tier() const;
  // In the order in which they run.
  auto key() const { return std::tuple(isIl, programOf(seed), isGraph, seed, !isProgram); }
};

// Empty for any text that is not the id of a case of these versions.
std::optional<RandomId> parseRandomId(std::string_view id);

// The cases that run together with this one: a program and then its kernels, or as many graphs.
std::vector<RandomId> batchOf(const RandomId& id);

// Ends the signature of a failed call after which a graph cannot go on.
inline constexpr const char* kGraphCutShort = "a call failed, which ends the graph";

// In a case's cause, before the features of its smallest form that still fails.
inline constexpr const char* kReducedTo = ", reduced to: ";

// The names in the `kept` of a record that answers a ReductionStep.
inline constexpr const char* kKeptFinished = "finished";
inline constexpr const char* kKeptFeatures = "features";
inline constexpr const char* kKeptSource = "source";

}  // namespace random

inline bool isGraphCase(std::string_view id) { return id.starts_with(random::kCommandsArea); }

}  // namespace clgate
