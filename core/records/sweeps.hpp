// What the cases of sweep/ store, and how the gate asks for them.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace clgate {

// What a sweep found of one math function.
struct Accuracy {
  uint64_t calls = 0;
  // Empty where the specification gives none; 0 for correct rounding.
  std::optional<double> bound_ulp;
  // By MPFR. Empty where the implementation defines the results.
  std::optional<double> worst_ulp;
  // Such as "sin(0x1.8p+1 (3))".
  std::string worst_call;
  // Separated by spaces: one for each range of the first argument, the positive ones and then the negative.
  std::string digests;

  bool operator==(const Accuracy&) const = default;
};

namespace sweep {

// The powers of two at which one range of magnitudes ends and the next begins. Baselines rely on them.
inline constexpr std::array kRangeEdges{-64, -24, -14, -8, -3, -1, 0, 1, 3, 6, 10, 16, 24, 64};
inline constexpr size_t kRangesOfASign = kRangeEdges.size() + 1;

// "1" where the run has --exhaustive.
inline constexpr const char* kExhaustiveVariable = "CLGATE_EXHAUSTIVE";

}  // namespace sweep

inline bool isSweepCase(std::string_view id) { return id.starts_with("sweep/"); }

}  // namespace clgate
