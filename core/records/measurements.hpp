// The names in CaseRecord::measurements, and the statistics that are taken of their repeats.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace clgate::measured {

// Goes on with the unit of work: "launch", "byte", "operation", "build" or kRun.
inline constexpr std::string_view kSecondsPer = "seconds_per_";

// All the launches of a user's case.
inline constexpr const char* kRun = "run";
// A shorter run is mostly the latency of its launches. A longer one is timed while no other case runs.
inline constexpr double kLeastLongRunSeconds = 1e-3;

// The host alone, just before and after: the share of a core that a busy thread got, and two fixed jobs.
inline constexpr const char* kHostShare = "host_core_share";
inline constexpr const char* kHostCompute = "host_compute_seconds";
inline constexpr const char* kHostCopy = "host_copy_seconds";
// Only for a CPU device, whose launches pass from core to core.
inline constexpr const char* kHostHandoff = "host_handoff_seconds";

// Growth in each of several windows of kCycles create, use and release cycles.
inline constexpr const char* kCycles = "cycles_per_window";
inline constexpr const char* kMemoryGrowth = "memory_bytes_grown";
inline constexpr const char* kCardMemoryGrowth = "card_bytes_grown";
inline constexpr const char* kDescriptorGrowth = "file_descriptors_grown";
inline constexpr const char* kThreadGrowth = "threads_grown";

// Of a test of the card's memory.
inline constexpr const char* kBytesTested = "bytes_tested";

// The repeat that stands `share` of the way from the least to the greatest. There must be one.
inline double quantile(std::vector<double> repeats, double share) {
  std::ranges::sort(repeats);
  return repeats.at(static_cast<size_t>(share * static_cast<double>(repeats.size() - 1)));
}

inline double median(const std::vector<double>& repeats) { return quantile(repeats, 0.5); }

}  // namespace clgate::measured
