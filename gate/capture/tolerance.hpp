// Decides how a captured output is checked: so that a correct driver passes, and as strictly as that allows.
#pragma once

#include "gate/capture/source_hints.hpp"

namespace clgate::capture {

struct OutputSamples {
  casefile::Bytes initial;
  // Each different content after a replay. The first is the reference.
  std::vector<casefile::Bytes> repeats;
  // After replays that round differently (probes.hpp).
  std::vector<casefile::Bytes> rerounded;
  // The usual magnitude of the launch's real inputs, or 0. An output near 0 has errors of that scale.
  double typicalInput = 0;
  // One of the repeats ran its work-items in another order.
  bool hasReorderedRepeat = false;
};

// Sets the argument's expectation and tolerance, and perhaps its type. Where the check is weak or missing,
// the result says so, as the rest of a sentence about the argument.
std::string chooseExpectation(casefile::Argument& output, const OutputSamples& samples,
                              const SourceHints& hints);

// The median of the different magnitudes above 0; 0 where there are none.
double typicalMagnitude(const casefile::Bytes& data, const casefile::Type& type);

}  // namespace clgate::capture
