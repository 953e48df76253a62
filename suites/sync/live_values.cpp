// Values that a work-item holds across barriers.
#include "suites/suite.hpp"

namespace clgate::sync_cases {
namespace {

template <class T>
void expectMirrored(const char* type) {
  auto data = iota<T>(96, 100);
  kernel(program("sync/mirror.cl", fmt::format("-DT={}", type))).global(96).local(32).run(data);
  EXPECT_THAT(data, HasValues([](size_t i) { return 100 + i / 32 * 32 + 31 - i % 32; }));
}

CLGATE_SUITE(Mirror, Case, Matrix("sync/mirror/{case}/{path}"));

TEST_P(Mirror, Uchar) { expectMirrored<cl_uchar>("uchar"); }
TEST_P(Mirror, Uint) { expectMirrored<cl_uint>("uint"); }
TEST_P(Mirror, Float) { expectMirrored<cl_float>("float"); }

TEST_P(Mirror, Ulong) {
  require("int64");
  expectMirrored<cl_ulong>("ulong");
}

CLGATE_SUITE(LiveValues, Case, Matrix("sync/{case}/{path}"));

TEST_P(LiveValues, Rotate) {
  const auto in = seeded<cl_uint>(72, 0, 1000000);
  auto data = in;
  kernel("sync/rotate.cl").global(72).local(24).run(data, Local<cl_uint>{24}, cl_uint{5});
  EXPECT_THAT(data, HasValues([&](size_t i) {
                size_t sum = 0;
                for (size_t turn = 1; turn <= 5; ++turn) sum += turn * in[i / 24 * 24 + (i + turn) % 24];
                return sum;
              }));
}

}  // namespace
}  // namespace clgate::sync_cases
