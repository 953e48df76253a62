// Deals batches to workers that run side by side.
#pragma once

#include <deque>
#include <map>
#include <mutex>
#include <optional>

#include "gate/supervise/schedule.hpp"
#include "gate/verdict/case_rules.hpp"

namespace clgate {

// A worker is replaced when it turns from harmful cases to others, and a new context holds up every worker on
// a GPU. So each keeps to one kind of batch, and the kinds get workers by the time that they need.
class BatchQueue {
 public:
  // `earlier` is the device in the baseline; its times tell which batches are long.
  BatchQueue(const std::vector<Batch>& batches, const Forecast& forecast, const CaseIndex& earlier);

  // Workers are numbered from 0.
  std::optional<Batch> nextFor(size_t worker);

 private:
  struct TimedBatch {
    Batch batch;
    double seconds;
  };

  struct Kind {
    Harm harm;
    Demand demand;
    // Saved binaries are loaded in a context of their own.
    bool needsSecondContext;
    // The quickest tier first, so that a bad driver shows early, and in each the longest first.
    std::deque<TimedBatch> waiting;
    double seconds = 0;
    size_t workers = 0;

    // For one more worker; 0 where it takes none.
    double need(bool mustBeReplaced) const;
  };

  std::mutex mutex_;
  std::deque<Kind> kinds_;
  std::map<size_t, Kind*> kindOfWorker_;
};

}  // namespace clgate
