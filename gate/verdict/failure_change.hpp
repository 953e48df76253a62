// Whether a failure is still the one that the baseline had.
#pragma once

#include "gate/verdict/similarity.hpp"

namespace clgate {

struct FailureChange {
  enum class Kind {
    none,
    // Another outcome, check or call.
    other,
    grown,
    // The baseline stored too few figures to tell.
    perhapsGrown,
    // It varies, and the baseline's only try may have been a lucky one.
    perhapsChance,
  };

  Kind kind = Kind::none;
  // Of growth: "sum: wrong values, now 96 of 96, and 1 of 96 in the baseline".
  std::string figures;
};

// Both must have failed.
FailureChange changeOf(const CaseRecord& now, const CaseRecord& before, const BaselineSimilarity& similarity);

// Whether either was seen, or is known, to fail differently from try to try.
bool varies(const CaseRecord& now, const CaseRecord& before);

}  // namespace clgate
