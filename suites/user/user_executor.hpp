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
  // Builds the programs, and creates their kernels. `isVouchedFor`: the case is known to fit them.
  UserExecutor(const KernelCase& described, BuildPath path, const Recording& recording, bool isVouchedFor);

  // Sums up the parameters that an argument is passed to.
  Parameter useOf(size_t argument) const;

  // Gives an argument's data by its index.
  using InitialData = std::function<Bytes(size_t)>;
  // Creates every argument anew. Data is loaded for one at a time, and only while it is needed.
  void placeAll(const InitialData& initial);
  // Gives those that are placed their first contents again.
  void refill(const InitialData& initial);
  // Of an argument that owns memory.
  Bytes contentsOf(size_t argument) const;
  std::string labelOf(size_t argument) const;

 private:
  void kernelCreated(const Step& step, const cl::Kernel& kernel) override;
  void argumentPassed(const Step& step, size_t position, cl_int code) override;
  void requireGroups(const Step& step, const cl::Kernel& kernel) override;
  void launching(const Step& step, const cl::Kernel& kernel) override;
  void launched(const Step& step) override;

  // Null where they are unknown.
  const Parameters* kernelsOf(const Step& step) const;
  const Parameter* parameterOf(const Step& step, size_t position) const;
  void checkRequiredGroup(const Step& step, const cl::Kernel& kernel) const;
  // `isDescribed`: the driver's description of the kernel has what it now refuses.
  [[noreturn]] void refuse(const Step& step, const std::string& what, bool isDescribed) const;
  [[noreturn]] void blameCase(const std::string& what) const;

  const Recording& recording_;
  std::map<const CaseProgram*, const Parameters*> parameters_;
  // For each scalar that changes: its values, and how many of them have been used.
  std::map<size_t, std::pair<Bytes, size_t>> series_;
  // What the driver advertises for the kernel that is being launched.
  size_t largestGroup_ = 0;
};

}  // namespace clgate::user
