// Everyday floating-point kernels. The inputs are small whole numbers, so every result is exact.
#include "suites/suite.hpp"

namespace clgate::kernel_cases {
namespace {

// Whole numbers that float cannot hold, on the fp64 rows: arithmetic in too few bits shows.
template <class Real>
std::vector<Real> samples(size_t count, uint64_t seed = 1) {
  const int64_t bound = sizeof(Real) == 8 ? int64_t{1} << 36 : 1000;
  return seeded<Real>(count, -bound, bound, seed);
}

CLGATE_SUITE(EverydayReal, RealCase, Matrix("kernel/{case}/{row}/{path}").rows(kPrecisions));

TEST_P(EverydayReal, Axpy) {
  withReal([]<class Real>(Real) {
    const auto x = samples<Real>(1001);
    const auto before = samples<Real>(1001, 2);
    auto y = before;
    realKernel("kernel/axpy.cl").global(1024).run(y, x, Real{2.5}, cl_uint{1001});
    EXPECT_THAT(y, HasValues([&](size_t i) { return 2.5 * x[i] + before[i]; }));
  });
}

TEST_P(EverydayReal, Reduce) {
  withReal([]<class Real>(Real) {
    const auto in = samples<Real>(64UL * 23);
    auto sums = poisoned<Real>(23);
    realKernel("kernel/reduce.cl").global(in.size()).local(64).run(sums, in, Local<Real>{64});
    EXPECT_THAT(sums, HasValues([&](size_t group) {
                  return std::accumulate(&in[group * 64], &in[group * 64] + 64, 0.0);
                }));
  });
}

TEST_P(EverydayReal, Scan) {
  withReal([]<class Real>(Real) {
    const auto in = samples<Real>(48UL * 9);
    auto data = in;
    realKernel("kernel/scan.cl").global(in.size()).local(48).run(data, Local<Real>{48});
    EXPECT_THAT(data,
                HasValues([&](size_t i) { return std::accumulate(&in[i / 48 * 48], &in[i] + 1, 0.0); }));
  });
}

TEST_P(EverydayReal, Transpose) {
  withReal([]<class Real>(Real) {
    const auto in = samples<Real>(43UL * 21);
    auto out = poisoned<Real>(in.size());
    realKernel("kernel/transpose.cl").global(48, 24).local(8, 8).run(out, in, cl_uint{43}, cl_uint{21});
    EXPECT_THAT(out, HasValues([&](size_t i) { return in[i % 21 * 43 + i / 21]; }));
  });
}

TEST_P(EverydayReal, Matvec) {
  withReal([]<class Real>(Real) {
    const auto matrix = samples<Real>(75UL * 33);
    const auto vector = seeded<Real>(33, -9, 9);
    auto out = poisoned<Real>(75);
    realKernel("kernel/matvec.cl").global(75).run(out, matrix, vector, cl_uint{33});
    EXPECT_THAT(out, HasValues([&](size_t row) {
                  return std::inner_product(vector.begin(), vector.end(), &matrix[row * 33], 0.0);
                }));
  });
}

}  // namespace
}  // namespace clgate::kernel_cases
