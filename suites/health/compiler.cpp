// A listed device builds and runs a kernel that no cache has seen.
#include "fixtures/journal/named_checks.hpp"
#include "suites/suite.hpp"

namespace clgate::health_cases {
namespace {

CLGATE_SUITE(CompilerHealth, Case, Matrix("health/compiler/{case}").tier(Tier::smoke));

TEST_P(CompilerHealth, OneLineKernel) {
  if (!device().has("compiler")) abandon(Failure::plain("the device reports no compiler"));
  // The salt is in the code itself, so that caches of machine code miss too.
  const cl::Program fresh = createFromText(
      context(),
      fmt::format(
          "kernel void one_line(global uint* out) {{ out[get_global_id(0)] = {}u + get_global_id(0); }}",
          salt()));
  // Goes on after a failed build, as applications do, to show the code that their users report.
  clBuildProgram(fresh(), 1, &device().id, "", nullptr, nullptr);
  const cl::Kernel made(fresh, "one_line");
  EXPECT_THAT(query<size_t>(clGetKernelWorkGroupInfo, made(), device().id,
                            CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE),
              OrFail(Gt(0U), kPreferredMultipleIsPositive));

  auto out = poisoned<cl_uint>(64);
  Launch(fresh, "one_line").global(out.size()).run(out);
  EXPECT_THAT(out, HasValues([](size_t i) { return salt() + i; }));
}

}  // namespace
}  // namespace clgate::health_cases
