// The doctor's examination of the machine, made in the background during a run.
#pragma once

#include <future>

#include "core/records/run_record.hpp"
#include "core/system/deadline.hpp"

namespace clgate::doctor {

class BackgroundCheck {
 public:
  // Starts to look, beside the cases, for drivers and cards that applications do not get.
  explicit BackgroundCheck(Seconds caseLimit);

  void awaitListing() const { listed_.wait(); }

  // Where that look found something, or where a device is missing or unhealthy, examines the whole machine
  // and adds the findings to the run.
  void advise(RunRecord& run, const Judgement& judgement);

 private:
  Seconds limit_;
  std::future<std::vector<Diagnosis>> listed_;
};

}  // namespace clgate::doctor
