// Which random cases a run takes, beyond those that the suite lists.
#pragma once

#include <chrono>
#include <deque>
#include <mutex>

#include "core/records/random_cases.hpp"
#include "core/records/run_record.hpp"
#include "core/system/deadline.hpp"
#include "gate/supervise/schedule.hpp"

namespace clgate {

// Adds the seeds that the filter spells out, whatever their tier, and the unlisted ones that the baseline
// has. `baseline` may be null.
void addFurtherSeeds(std::vector<PlannedCase>& plan, const std::string& filter, const RunRecord* baseline);

struct Fuzzing {
  Seconds time;
  uint64_t firstSeed = 0;
  std::string filter;

  // The end of the time that is kept for reducing this many failures: at most a fifth.
  Seconds timeToReduce(size_t failures, size_t jobs) const {
    const size_t rounds = (failures + jobs - 1) / jobs;
    return std::min(time / 5, Seconds(60) * static_cast<double>(rounds));
  }
};

// Whether the filter matches any id that fuzzing would come to soon.
bool matchesRandomCases(const Fuzzing& fuzzing);

// Deals one device's batches to its workers: first those of the baseline, and then from the first seed on.
class SeedQueue {
 public:
  // `before` is the device in the baseline, or null.
  SeedQueue(Fuzzing fuzzing, const DeviceRecord* before);

  // Empty once the filter matches no more.
  std::optional<Batch> next();

 private:
  void add(const std::vector<random::RandomId>& ids);

  const Fuzzing fuzzing_;
  std::mutex mutex_;
  // It keeps those that it has dealt, as a Batch only refers to its cases.
  std::deque<std::vector<PlannedCase>> batches_;
  size_t dealt_ = 0;
  std::set<std::string> taken_;
  uint64_t seed_;
};

}  // namespace clgate
