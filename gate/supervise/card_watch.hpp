// Gathers the evidence of a run's cards, at moments when none of its workers is alive.
#pragma once

#include <future>

#include "core/records/run_record.hpp"
#include "core/system/deadline.hpp"
#include "gate/supervise/live_run.hpp"

namespace clgate {

class CardWatch {
 public:
  // Starts the first survey, which may go on while the devices are listed.
  explicit CardWatch(Seconds caseLimit);

  // Adds a reading to each tested device that is not a CPU.
  void read(LiveRun& live, const std::string& moment);

 private:
  CardSurvey survey() const;

  Seconds limit_;
  std::future<CardSurvey> first_;
};

}  // namespace clgate
