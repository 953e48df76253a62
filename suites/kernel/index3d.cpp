// A source build of this kernel has given CL_INVALID_BINARY with fp64 on.
#include "suites/suite.hpp"

namespace clgate::kernel_cases {
namespace {

CLGATE_SUITE(Index3d, RealCase, Matrix("kernel/index3d/{row}/{path}").rows(kPrecisions).tier(Tier::smoke));

TEST_P(Index3d, WritesEachLinearIndex) {
  withReal([]<class Real>(Real) {
    auto reported = poisoned<Real>(2UL * 2 * 2);
    realKernel("kernel/index3d.cl").global(2, 2, 2).local(1, 1, 1).run(reported);
    EXPECT_THAT(reported, HasValues(iota<Real>(reported.size()), "index3d 2x2x2"));

    auto uneven = poisoned<Real>(37UL * 11 * 7);
    realKernel("kernel/index3d.cl").global(37, 11, 7).run(uneven);
    EXPECT_THAT(uneven, HasValues(iota<Real>(uneven.size()), "index3d 37x11x7"));
  });
}

}  // namespace
}  // namespace clgate::kernel_cases
