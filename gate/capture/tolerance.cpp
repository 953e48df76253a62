#include "gate/capture/tolerance.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "core/values/pixel_format.hpp"
#include "gate/capture/typing.hpp"

namespace clgate::capture {
namespace {

using namespace casefile;

// Another compiler may move a value this many times as far as any replay did.
constexpr double kMargin = 16;
// Beyond these, a tolerance would let wrong results pass.
constexpr double kMostRelative = 1e-3;
constexpr double kMostShareOfScale = 1e-2;
constexpr double kMostSeenOutliers = 0.02;

double usualRelative(const Scalar& scalar, const SourceHints& hints) {
  if (scalar == kHalf) return 2e-2;
  if (scalar == kFloat) return hints.allowsCoarseMath ? 1e-3 : 3e-5;
  return hints.allowsCoarseMath ? 1e-6 : 1e-12;
}

// Up, to two digits.
double tidied(double value) {
  return value == 0 ? 0 : std::stod(fmt::format("{:.1e}", std::max(value, 1e-300) * 1.05));
}

size_t valuesIn(const Bytes& data, const Type& type) { return data.size() / type.bytes() * type.width; }

// Of the values that the kernel has changed: the others may be whatever the memory held.
struct Written {
  // Of the different magnitudes, so that a sentinel such as FLT_MAX counts once however often it is written.
  double median = 0;
  double rootMeanSquare = 0;
  double span = 0;
  size_t count = 0;
  // As floats, those of a struct's integers.
  bool hasSubnormals = false;
};

// With an empty `initial`, all values count.
Written writtenValues(const Bytes& output, const Bytes& initial, const Type& type) {
  constexpr size_t kMostMagnitudes = 1 << 16;
  constexpr double kLeastSentinel = 1e30;
  Written written;
  std::set<double> magnitudes;
  double least = INFINITY;
  double most = -INFINITY;
  for (size_t nth = 0; nth < valuesIn(output, type); ++nth) {
    const Bits bits = type.get(output, nth);
    if ((!initial.empty() && bits == type.get(initial, nth)) || !type.scalar.isFinite(bits)) continue;
    const double value =
        type.scalar.isReal() ? type.scalar.real(bits) : static_cast<double>(type.scalar.integer(bits));
    written.hasSubnormals |= type.scalar.isSubnormal(bits);
    // Past the limit, an even sample.
    const bool isSampled =
        magnitudes.size() < kMostMagnitudes || written.count % (output.size() / kMostMagnitudes | 1) == 0;
    if (type.scalar.isReal() && isSampled && value != 0 && std::abs(value) < kLeastSentinel)
      magnitudes.insert(std::abs(value));
    least = std::min(least, value);
    most = std::max(most, value);
    ++written.count;
  }
  if (written.count > 0) written.span = most - least;
  if (magnitudes.empty()) return written;
  written.median = *std::next(magnitudes.begin(), (std::ssize(magnitudes) - 1) / 2);
  const double squares = std::inner_product(magnitudes.begin(), magnitudes.end(), magnitudes.begin(), 0.0);
  written.rootMeanSquare = std::sqrt(squares / static_cast<double>(magnitudes.size()));
  return written;
}

// A launch that finds its own results in a buffer writes them again, and seems to change nothing.
const Bytes& contentsBefore(const OutputSamples& samples) {
  static const Bytes kUnknown;
  return samples.repeats[0] == samples.initial ? kUnknown : samples.initial;
}

bool isNormalized(const Type& type) {
  const auto pixel = pixelFormat({type.channelOrder, type.channelType});
  return pixel && pixel->family == Family::normalized;
}

class Tuner {
 public:
  Tuner(const Argument& output, const OutputSamples& samples, const SourceHints& hints)
      : comparison_{output.type},
        samples_(samples),
        written_(writtenValues(samples.repeats[0], contentsBefore(samples), output.type)) {
    const Scalar& scalar = output.type.scalar;
    Tolerance& within = comparison_.tolerance;
    if (scalar.isReal()) {
      within.relative = usualRelative(scalar, hints);
      scale_ = written_.rootMeanSquare > 0 ? written_.rootMeanSquare : samples.typicalInput;
      // Not the largest value, beside which small ones could be anything.
      const double typical = std::min(scale_, std::max(written_.median, samples.typicalInput));
      // A driver may flush subnormals. But in a guessed type, they are a struct's integers.
      if (!output.isCast || !written_.hasSubnormals)
        within.absolute = tidied(std::max(within.relative * typical, scalar.real(scalar.leastNormal())));
    } else if (written_.count > 0) {
      const bool mayBeRoundedPixels =
          hints.usesReals && scalar.bits <= 16 && !output.type.isBytes() && written_.span > 16;
      within.absolute = isNormalized(output.type) || mayBeRoundedPixels ? 1 : 0;
    }
  }

  const Tolerance& tolerance() const { return comparison_.tolerance; }
  void freeOrder() { comparison_.tolerance.unorderedRecord = 1; }

  // Widens the tolerance to let these pass. False, and changes nothing, where that would take too much.
  bool admit(const std::vector<Bytes>& others) {
    const Tolerance earlier = tolerance();
    if (std::ranges::all_of(others, [&](const Bytes& other) { return admitOne(other); })) return true;
    comparison_.tolerance = earlier;
    return false;
  }

  // A value that lies just at a threshold may flip with the rounding.
  bool admitAsOutliers(const std::vector<Bytes>& others) {
    FailureSize worst;
    for (const Bytes& other : others) {
      const FailureSize size = comparison_.difference(other, samples_.repeats[0]).size;
      if (size.wrong > worst.wrong) worst = size;
    }
    if (static_cast<double>(worst.wrong) > kMostSeenOutliers * static_cast<double>(written_.count))
      return false;
    comparison_.tolerance.outliers =
        tidied(static_cast<double>(4 * worst.wrong + 8) / static_cast<double>(worst.total));
    return tolerance().outliers <= 0.5;
  }

  bool admitStepsOfOne(const std::vector<Bytes>& others) {
    Comparison wider = comparison_;
    wider.tolerance.absolute = 1;
    const auto passes = [&](const Bytes& other) {
      return wider.difference(other, samples_.repeats[0]).text.empty();
    };
    if (wider.type.scalar.isReal() || written_.span <= 16 || !std::ranges::all_of(others, passes))
      return false;
    comparison_ = wider;
    return true;
  }

 private:
  bool admitOne(const Bytes& other) {
    const Type& type = comparison_.type;
    if (!type.scalar.isReal()) return comparison_.difference(other, samples_.repeats[0]).text.empty();
    const Bytes moved = comparison_.ordered(other);
    const Bytes reference = comparison_.ordered(samples_.repeats[0]);
    Tolerance& within = comparison_.tolerance;
    double absolute = 0;
    double relative = 0;
    for (size_t nth = 0; nth < valuesIn(reference, type); ++nth) {
      const double got = type.scalar.real(type.get(moved, nth));
      const double wanted = type.scalar.real(type.get(reference, nth));
      if (got == wanted || (std::isnan(got) && std::isnan(wanted))) continue;
      if (!std::isfinite(got) || !std::isfinite(wanted)) return false;
      const double needed = kMargin * std::abs(got - wanted);
      if (needed <= within.absolute || needed <= within.relative * std::abs(wanted)) continue;
      absolute = std::max(absolute, needed);
      relative = std::max(relative, needed / std::abs(wanted));
    }
    if (relative <= kMostRelative) {
      within.relative = std::max(within.relative, tidied(relative));
      return true;
    }
    within.absolute = std::max(within.absolute, tidied(absolute));
    return absolute <= std::max(kMostShareOfScale * scale_, within.relative * samples_.typicalInput);
  }

  Comparison comparison_;
  const OutputSamples& samples_;
  const Written written_;
  double scale_ = 0;
};

}  // namespace

double typicalMagnitude(const Bytes& data, const Type& type) { return writtenValues(data, {}, type).median; }

std::string chooseExpectation(Argument& output, const OutputSamples& samples, const SourceHints& hints) {
  const auto isInitial = [&](const Bytes& contents) { return contents == samples.initial; };
  const bool isUntouched =
      std::ranges::all_of(samples.repeats, isInitial) && std::ranges::all_of(samples.rerounded, isInitial);
  if (const auto guessed = guessRealType(output, samples.repeats[0], contentsBefore(samples), hints))
    output.isCast = retype(output, *guessed);
  Tuner tuner(output, samples, hints);
  const bool mayComeInAnyOrder = hints.usesResultOfAtomic && !samples.hasReorderedRepeat && !isUntouched;
  if (mayComeInAnyOrder) tuner.freeOrder();
  if (!tuner.admit(samples.repeats)) {
    tuner.freeOrder();
    if (!tuner.admit(samples.repeats)) return "is not checked: it differs from replay to replay";
  }
  if (!tuner.admit(samples.rerounded) && !tuner.admitStepsOfOne(samples.rerounded) &&
      !tuner.admitAsOutliers(samples.rerounded))
    return "is not checked: it changes too much with the rounding";
  output.tolerance = tuner.tolerance();
  output.staysUnchanged = isUntouched;
  output.isRecorded = !isUntouched;
  return mayComeInAnyOrder ? "may come in any order, as the kernel uses what an atomic function returns" : "";
}

}  // namespace clgate::capture
