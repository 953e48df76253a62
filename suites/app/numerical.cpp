// Small numerical applications, in float and double. Results are exact, or have a proven bound.
#include <complex>
#include <numbers>

#include "fixtures/trace/kernel_results.hpp"
#include "suites/suite.hpp"

namespace clgate::app {
namespace {

// Whole numbers that leave `spareBits` of the significand free, so that sums of them are exact in any order.
template <class Real>
std::vector<Real> wholeNumbers(size_t count, int spareBits, uint64_t seed = 1) {
  const int64_t bound = int64_t{1} << (std::numeric_limits<Real>::digits - spareBits);
  return seeded<Real>(count, -bound, bound, seed);
}

// The host's answer, and how far from it a conforming device may be, in units of the type's epsilon. That is
// the most by which one operation errs, in any rounding mode.
struct Bounded {
  long double value = 0;
  long double epsilons = 0;
};

template <class Real>
void expectWithin(const std::vector<Real>& actual, const std::vector<Bounded>& expected) {
  Mismatches mismatches(lastKernelName(), actual.size());
  for (size_t i = 0; i < actual.size(); ++i) {
    const long double bound = expected[i].epsilons * std::numeric_limits<Real>::epsilon();
    if (std::abs(actual[i] - expected[i].value) <= bound) continue;
    mismatches.add(i, std::as_bytes(std::span(&actual[i], 1)), errorOf(actual[i], expected[i].value), [&] {
      return fmt::format("is {}, expected {} within {:.2g}", actual[i],
                         static_cast<double>(expected[i].value), static_cast<double>(bound));
    });
    trace::rejectValue(sizeof(Real) == 4 ? kFloat : kDouble, std::as_bytes(std::span(actual)), i,
                       static_cast<double>(expected[i].value - bound),
                       static_cast<double>(expected[i].value + bound));
  }
  mismatches.report();
}

constexpr size_t kFftStages = 7;
constexpr size_t kFftPoints = size_t{1} << kFftStages;

// By the definition. A stage errs by under 10 epsilons of the spectrum's norm where the twiddle factors have
// 4 ULPs (Higham, Accuracy and Stability of Numerical Algorithms, theorem 24.2).
template <class Real>
void appendSpectrum(std::vector<Bounded>& spectrum, std::span<const Real> signal) {
  std::vector<std::complex<long double>> roots;
  for (size_t k = 0; k < kFftPoints; ++k) {
    roots.push_back(std::polar(1.0L, -2 * std::numbers::pi_v<long double> * k / kFftPoints));
  }
  long double energy = 0;
  for (const long double part : signal) energy += part * part;
  const long double epsilons = 10 * kFftStages * std::sqrt(kFftPoints * energy);
  for (size_t k = 0; k < kFftPoints; ++k) {
    std::complex<long double> sum;
    for (size_t n = 0; n < kFftPoints; ++n) {
      sum += roots[k * n % kFftPoints] * std::complex<long double>(signal[2 * n], signal[2 * n + 1]);
    }
    spectrum.insert(spectrum.end(), {{sum.real(), epsilons}, {sum.imag(), epsilons}});
  }
}

// The squared distances are exact. A term has three rsqrt of at most 4 ULPs and four products, and then
// passes through at most one addition for each body. Four epsilons more cover the second-order terms.
template <class Real>
std::vector<Bounded> pullsOn(const std::vector<Real>& bodies, Real softening) {
  const size_t count = bodies.size() / 4;
  std::vector<Bounded> pulls(bodies.size());
  for (size_t on = 0; on < bodies.size(); on += 4) {
    for (size_t from = 0; from < bodies.size(); from += 4) {
      const auto apart = [&](size_t axis) -> long double { return bodies[from + axis] - bodies[on + axis]; };
      const long double squared = apart(0) * apart(0) + apart(1) * apart(1) + apart(2) * apart(2) + softening;
      for (size_t axis = 0; axis < 3; ++axis) {
        const long double term = apart(axis) * bodies[from + 3] / (squared * std::sqrt(squared));
        pulls[on + axis].value += term;
        pulls[on + axis].epsilons += (20 + count) * std::abs(term);
      }
    }
  }
  return pulls;
}

CLGATE_SUITE(NumericalApp, RealCase, Matrix("app/{case}/{row}/{path}").rows(kPrecisions));

TEST_P(NumericalApp, Fft) {
  withReal([]<class Real>(Real) {
    auto data = wholeNumbers<Real>(3 * 2 * kFftPoints, 8);
    std::vector<Bounded> spectra;
    for (size_t start = 0; start < data.size(); start += 2 * kFftPoints) {
      appendSpectrum<Real>(spectra, {&data[start], 2 * kFftPoints});
    }
    realKernel("app/fft.cl").global(data.size() / 4).local(kFftPoints / 2).run(data);
    expectWithin(data, spectra);
  });
}

TEST_P(NumericalApp, Matmul) {
  withReal([]<class Real>(Real) {
    constexpr cl_uint kRows = 37;
    constexpr cl_uint kInner = 45;
    constexpr cl_uint kColumns = 29;
    const auto a = wholeNumbers<Real>(kRows * kInner, 10);
    const auto b = seeded<Real>(kInner * kColumns, -15, 15, 2);
    auto c = poisoned<Real>(kRows * kColumns);
    realKernel("app/matmul.cl").global(32, 40).local(8, 8).run(c, a, b, kRows, kInner, kColumns);
    EXPECT_THAT(c, HasValues([&](size_t i) {
                  double sum = 0;
                  for (size_t k = 0; k < kInner; ++k)
                    sum += a[i / kColumns * kInner + k] * b[k * kColumns + i % kColumns];
                  return sum;
                }));
  });
}

TEST_P(NumericalApp, Spmv) {
  withReal([]<class Real>(Real) {
    constexpr cl_uint kRows = 203;
    // Rows have 0 to 10 entries, and a few have 60.
    std::vector<cl_uint> starts{0};
    for (cl_uint i = 0; i < kRows; ++i) starts.push_back(starts.back() + (i % 50 == 9 ? 60 : i * 7 % 11));
    const auto x = wholeNumbers<Real>(151, 10);
    const auto columns = seeded<cl_uint>(starts.back(), 0, 150, 2);
    const auto entries = seeded<Real>(starts.back(), -15, 15, 3);
    auto y = poisoned<Real>(kRows);
    realKernel("app/spmv.cl")
        .global(4 * 208)
        .local(32)
        .run(y, std::as_const(starts), columns, entries, x, kRows);
    EXPECT_THAT(y, HasValues([&](size_t i) {
                  double sum = 0;
                  for (size_t at = starts[i]; at < starts[i + 1]; ++at) sum += entries[at] * x[columns[at]];
                  return sum;
                }));
  });
}

TEST_P(NumericalApp, Stencil) {
  withReal([]<class Real>(Real) {
    constexpr int kWidth = 29;
    constexpr int kHeight = 19;
    constexpr int kSteps = 4;
    // Each step takes three more bits.
    auto plate = wholeNumbers<Real>(kWidth * kHeight, 3 * kSteps + 4);
    auto expected = plate;
    for (int step = 0; step < kSteps; ++step) {
      const auto now = std::exchange(plate, poisoned<Real>(plate.size()));
      realKernel("app/stencil.cl").global(32, 24).local(8, 8).run(plate, now, kWidth, kHeight);
      const auto before = expected;
      for (int i = 0; i < kWidth * kHeight; ++i) {
        const auto at = [&](int right, int down) {
          return before[std::clamp(i / kWidth + down, 0, kHeight - 1) * kWidth +
                        std::clamp(i % kWidth + right, 0, kWidth - 1)];
        };
        expected[i] = at(0, 0) / 2 + (at(-1, 0) + at(1, 0) + at(0, -1) + at(0, 1)) / 8;
      }
    }
    EXPECT_THAT(plate, HasValues(expected));
  });
}

TEST_P(NumericalApp, Sort) {
  withReal([]<class Real>(Real) {
    constexpr cl_uint kCount = 512;
    // Keys repeat, and neighbours differ in the last bit.
    auto unsorted = seeded<Real>(kCount, -150, 150);
    for (Real& key : unsorted) key += std::copysign(1 / std::numeric_limits<Real>::epsilon(), key);
    auto keys = unsorted;
    auto places = poisoned<cl_uint>(kCount);
    realKernel("app/sort.cl", "sort_blocks").global(kCount / 2).local(32).run(keys, places);
    for (cl_uint run = 64;; run *= 2) {
      auto order = iota<cl_uint>(kCount);
      std::ranges::stable_sort(order, {}, [&](cl_uint i) { return std::pair{i / run, unsorted[i]}; });
      EXPECT_THAT(places, HasValues(order, lastKernelName() + "'s places"));
      EXPECT_THAT(keys,
                  HasValues([&](size_t i) { return unsorted[order[i]]; }, lastKernelName() + "'s keys"));
      // A merge of runs that are not sorted would race.
      if (run == kCount || !journal::entries().failures.empty()) break;
      const auto runKeys = std::exchange(keys, poisoned<Real>(kCount));
      const auto runPlaces = std::exchange(places, poisoned<cl_uint>(kCount));
      realKernel("app/sort.cl", "merge_runs").global(kCount).run(keys, places, runKeys, runPlaces, run);
    }
  });
}

TEST_P(NumericalApp, Nbody) {
  withReal([]<class Real>(Real) {
    const auto bodies = seeded<Real>(4UL * 96, 1, 1000);
    auto pulls = poisoned<Real>(bodies.size());
    realKernel("app/nbody.cl").global(96).local(32).run(pulls, bodies, Local<Real>{4UL * 32}, Real{16});
    expectWithin(pulls, pullsOn(bodies, Real{16}));
  });
}

}  // namespace
}  // namespace clgate::app
