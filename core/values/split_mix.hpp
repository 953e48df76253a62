#pragma once

#include <cstdint>

namespace clgate {

inline constexpr uint64_t kSplitMixStep = 0x9e3779b97f4a7c15;

// The manual states it, and recorded outputs depend on it: it never changes.
inline uint64_t splitMix64(uint64_t seed, uint64_t nth) {
  uint64_t mixed = seed + (nth + 1) * kSplitMixStep;
  mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9;
  mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
  return mixed ^ mixed >> 31;
}

}  // namespace clgate
