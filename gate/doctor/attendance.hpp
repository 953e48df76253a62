// The doctor's part in a run.
#pragma once

#include <future>

#include "gate/supervise/deadline.hpp"
#include "records/run_record.hpp"

namespace clgate::doctor {

class Attendance {
 public:
  // Starts to look, beside the cases, for drivers that C++ applications do not get. That only opens
  // libraries.
  explicit Attendance(Seconds caseLimit);

  // Adds those to the run, and the whole examination where a device is missing or unhealthy. The verdict
  // never depends on the doctor, so this does not throw.
  void advise(RunRecord& run, const Judgement& judgement);

 private:
  Seconds limit_;
  std::future<std::vector<Diagnosis>> cxxRuntimeFindings_;
};

}  // namespace clgate::doctor
