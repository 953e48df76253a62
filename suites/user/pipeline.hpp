// A case's kernels, built and ready to launch.
//
// A kernel name or argument that the driver refuses is the case's mistake, and leaves the case not run. It is
// the driver's fault where something else vouches for the case: the baseline, its SPIR-V module, or the
// driver's own description of the kernel.
#pragma once

#include "fixtures/kernel/build_path.hpp"
#include "suites/user/device_argument.hpp"
#include "suites/user/recording.hpp"

namespace clgate::user {

class Pipeline {
 public:
  Pipeline(const KernelCase& subject, BuildPath path, const Recording& recording);

  // Sums up the parameters that an argument is passed to.
  Parameter useOf(size_t argument) const;

  // Launches every step, and waits for the last.
  void launch(const std::vector<DeviceArgument>& arguments) const;

 private:
  // Null where the kernel's parameters are unknown.
  const Parameter* parameterOf(const Step& step, size_t position) const;
  cl::Kernel createKernel(const Step& step) const;
  void checkRequiredGroup(const Step& step, const cl::Kernel& kernel) const;
  void pass(const Step& step, const cl::Kernel& kernel, const std::vector<DeviceArgument>& arguments) const;
  // `isDescribed`: the driver's description of the kernel has what it now refuses.
  [[noreturn]] void refuse(const std::string& what, bool isDescribed) const;
  [[noreturn]] void blameCase(const std::string& what) const;

  const KernelCase& subject_;
  const Recording& recording_;
  cl::Program program_;
  std::optional<Parameters> parameters_;
  // One for each step.
  std::vector<cl::Kernel> kernels_;
};

}  // namespace clgate::user
