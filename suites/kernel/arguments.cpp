// Buffer, scalar and local arguments, each by itself, so that a failure names the kind.
#include "suites/suite.hpp"

namespace clgate::kernel_cases {
namespace {

constexpr auto kThreeIPlusOne = [](size_t i) { return 3 * i + 1; };

CLGATE_SUITE(Arguments, RealCase, Matrix("kernel/arguments/{case}/{row}/{path}").rows(kPrecisions));

TEST_P(Arguments, Buffer) {
  withReal([]<class Real>(Real) {
    auto slope = iota<Real>(96);
    for (Real& value : slope) value *= 3;
    const std::vector<Real> start{1};
    auto out = poisoned<Real>(96);
    realKernel("kernel/arguments.cl", "buffer_argument").global(96).run(out, std::as_const(slope), start);
    EXPECT_THAT(out, HasValues(kThreeIPlusOne));
  });
}

TEST_P(Arguments, Scalar) {
  withReal([]<class Real>(Real) {
    auto out = poisoned<Real>(96);
    realKernel("kernel/arguments.cl", "scalar_argument")
        .global(96)
        .run(out, cl_char{1}, Real{3}, cl_short{-2}, Real{2});
    EXPECT_THAT(out, HasValues(kThreeIPlusOne));
  });
}

TEST_P(Arguments, LocalMemory) {
  withReal([]<class Real>(Real) {
    auto out = poisoned<Real>(95);
    realKernel("kernel/arguments.cl", "local_argument")
        .global(95)
        .local(19)
        .run(out, Local<cl_uchar>{19}, Local<Real>{19});
    EXPECT_THAT(out, HasValues(kThreeIPlusOne));
  });
}

}  // namespace
}  // namespace clgate::kernel_cases
