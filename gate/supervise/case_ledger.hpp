// The records of one device while it runs: what is kept of each case, and which failures are tried again.
#pragma once

#include <functional>

#include "gate/supervise/live_run.hpp"
#include "gate/supervise/private_caches.hpp"
#include "gate/supervise/run_settings.hpp"
#include "gate/supervise/schedule.hpp"
#include "gate/supervise/tries.hpp"
#include "gate/verdict/measurement_rules.hpp"

namespace clgate {

class CaseLedger {
 public:
  // `baseline` and `before`, the device's match in it, may be null.
  CaseLedger(LiveRun& live, DeviceRecord& device, const RunRecord* baseline, const DeviceRecord* before,
             const RunSettings& settings, const PrivateCaches& caches);

  // Compares the driver with the baseline's again. Call it once the run knows which libraries its drivers
  // load.
  void reviewSimilarity();

  // Marks the record with its known issue, and puts it into the run.
  void store(const PlannedCase& planned, CaseRecord& record);
  const CaseRecord& recordOf(const PlannedCase& planned) const;

  bool blocks(const CaseRecord& record) const;
  // Whether it is a failure that neither the baseline nor a known issue has.
  bool isNewFailure(const CaseRecord& record) const;
  bool needsRetries(const CaseRecord& record);
  bool needsMeasuringAgain(const CaseRecord& record) const;
  Forecast forecast() const;
  // Whether the baseline or a known issue has this failure, which is not stored yet.
  bool excuses(CaseRecord record) const;
  const CaseIndex& earlier() const { return earlier_; }
  // Tries a failure again until its ruling is sure, and stores the result.
  void settle(const PlannedCase& planned, const CaseRecord& first,
              const std::function<CaseRecord(Seconds)>& tryInFreshWorker);

 private:
  std::optional<Ruling> rule(const CaseRecord& record) const;
  size_t triesFor(const CaseRecord& first);
  void markKnownIssue(CaseRecord& record) const;
  // Why the host, rather than the driver, may have failed this case; empty where it had all it needs.
  std::string hostTrouble(const CaseRecord& record) const;

  LiveRun& live_;
  DeviceRecord& device_;
  const RunRecord* baseline_;
  const DeviceRecord* before_;
  const CaseIndex earlier_;
  const RunSettings& settings_;
  const PrivateCaches& caches_;
  const KnownIssues knownIssues_;
  JudgingBasis basis_;
  RetryBudget budget_;
  // Of each record in the device's list. Fuzzing adds to both as it goes.
  std::map<std::string, size_t> places_;
};

}  // namespace clgate
