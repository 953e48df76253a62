// The doctor's part in a run.
#pragma once

#include <future>

#include "core/records/run_record.hpp"
#include "gate/supervise/deadline.hpp"

namespace clgate::doctor {

class Attendance {
 public:
  // Starts to look, beside the cases, for drivers and cards that applications do not get.
  explicit Attendance(Seconds caseLimit);

  void awaitListing() const { listed_.wait(); }

  // Adds those to the run, or the whole examination where a device is missing or unhealthy.
  void advise(RunRecord& run, const Judgement& judgement);

 private:
  Seconds limit_;
  std::future<std::vector<Diagnosis>> listed_;
};

}  // namespace clgate::doctor
