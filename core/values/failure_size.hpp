// How large a failure is, so that an excuse for a small one does not cover a large one.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>

namespace clgate {

// How far values are from the right ones, at most.
struct ErrorSize {
  // Of a NaN or an infinity in the place of a number, or the reverse. JSON has no infinity.
  static constexpr double kEndless = std::numeric_limits<double>::max();

  double absolute = 0;
  // Leaves out values that should be 0.
  double relative = 0;
  // 0 for integers.
  double ulp = 0;

  // Such a value has nothing to do with the right one, and may be whatever the memory held.
  bool isPlainlyWrong() const { return relative >= 0.9; }

  bool operator==(const ErrorSize&) const = default;
};

// Empty only where both are.
inline std::optional<ErrorSize> largerOf(const std::optional<ErrorSize>& one,
                                         const std::optional<ErrorSize>& other) {
  if (!one || !other) return one ? one : other;
  return ErrorSize{std::max(one->absolute, other->absolute), std::max(one->relative, other->relative),
                   std::max(one->ulp, other->ulp)};
}

// Of all the checks in a case that failed with one signature.
struct FailureSize {
  std::string signature;
  uint64_t wrong = 0;
  uint64_t total = 0;
  // Empty where the values are not numbers, or have no single right answer.
  std::optional<ErrorSize> error;
  // How many such checks failed; 0 where that is not known.
  uint64_t checks = 1;
  // Of the wrong values. One such takes the largest error, which then says nothing of the others.
  uint64_t plainly_wrong = 0;

  double share() const {
    return static_cast<double>(wrong) / static_cast<double>(std::max<uint64_t>(total, 1));
  }

  void addWrong(const std::optional<ErrorSize>& ofValue) {
    ++wrong;
    if (ofValue && ofValue->isPlainlyWrong()) ++plainly_wrong;
    error = largerOf(error, ofValue);
  }

  void addCheck(const FailureSize& other) {
    wrong += other.wrong;
    plainly_wrong += other.plainly_wrong;
    total += other.total;
    checks += other.checks;
    error = largerOf(error, other.error);
  }

  bool operator==(const FailureSize&) const = default;
};

// Between an output and its reference.
struct Difference {
  // "2 of 96 values wrong; [0] is 1000, expected 1031; ..."; empty where all agree.
  std::string text;
  FailureSize size;
};

}  // namespace clgate
