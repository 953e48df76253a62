// The executor, with the checks that tell a mistake in a user's case from a fault of the driver.
//
// A kernel name or argument that the driver refuses is the case's mistake, and leaves the case not run. It is
// the driver's fault where something else vouches for the case: the baseline, its SPIR-V module, or the
// driver's own description of the kernel.
#pragma once

#include "fixtures/kernel/executor.hpp"
#include "fixtures/kernel/program.hpp"
#include "suites/user/recording.hpp"

namespace clgate::user {

class UserExecutor : public Executor {
 public:
  // Builds the program, and creates its kernels.
  UserExecutor(const KernelCase& described, BuildPath path, const Recording& recording);

  // Sums up the parameters that an argument is passed to.
  Parameter useOf(size_t argument) const;

 private:
  void kernelCreated(const Step& step, const cl::Kernel& kernel) override;
  void argumentPassed(const Step& step, size_t position, cl_int code) override;
  void requireGroups(const Step& step, const cl::Kernel& kernel) override;
  void launched(const Step& step) override;

  // Null where the kernel's parameters are unknown.
  const Parameter* parameterOf(const Step& step, size_t position) const;
  void checkRequiredGroup(const Step& step, const cl::Kernel& kernel) const;
  // `isDescribed`: the driver's description of the kernel has what it now refuses.
  [[noreturn]] void refuse(const std::string& what, bool isDescribed) const;
  [[noreturn]] void blameCase(const std::string& what) const;

  const Recording& recording_;
  std::optional<Parameters> parameters_;
  // What the driver advertises for the kernel that is being launched.
  size_t largestGroup_ = 0;
};

}  // namespace clgate::user
