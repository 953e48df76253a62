// Runs cases on one device, in a process that is started again whenever a driver ends it.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <stdexcept>

#include "gate/supervise/schedule.hpp"
#include "gate/supervise/suite_process.hpp"

namespace clgate {

using Offers = std::map<std::string, std::set<std::string>>;

struct WorkerSetup {
  std::string deviceKey;
  Environment environment;
  // Added for batches of invalid calls, which need many contexts and little of each.
  Environment quickContexts;
  // What the baseline's cases kept for this device; empty without a baseline.
  std::optional<std::map<std::string, std::string>> kept;
  std::function<void(const std::string& id)> onBegin = [](const std::string&) {};
  std::function<void(const Offers&)> onOffers = [](const Offers&) {};
  Forecast forecast = [](const std::string&) { return Outlook{}; };
  std::function<bool(const CaseRecord&)> isExcused = [](const CaseRecord&) { return false; };
};

// No worker can be started on the device any more.
struct DeviceLost : std::runtime_error {
  using std::runtime_error::runtime_error;
};

class Worker {
 public:
  explicit Worker(WorkerSetup setup) : setup_(std::move(setup)) {}

  // Lets the process load and list the drivers meanwhile. It takes no context before its first case.
  void spawnAhead(const Environment& further = {});

  // Gives a record for each case, unless the run is stopped. `onRecord` returns false to leave the rest.
  void run(std::span<const PlannedCase> cases, Seconds limit,
           const std::function<bool(CaseRecord)>& onRecord);
  CaseRecord runOne(const PlannedCase& planned, Seconds limit);

  // The shared libraries that the process has loaded.
  std::set<std::string> libraries() const;

  // Whether the last record came from a process that was spoiled before.
  bool lastRanSpoiled() const { return lastRanSpoiled_; }

  // Lets the process exit. Gives the record of that exit, where there was a process in a defined state.
  std::optional<CaseRecord> finish(Seconds limit);

 private:
  // Leaves a process that was killed from outside, for its ending to be seen.
  void start(Seconds limit, bool wantsQuickContexts);
  // Begins again where the process is killed from outside. `ordered` says whether it has been given `cases`.
  CaseRecord recordOfFirst(std::span<const PlannedCase> cases, Seconds limit, bool& ordered);
  // Empty where the process ended first.
  std::optional<CaseRecord> awaitRecord(const PlannedCase& planned, Seconds limit, const Outlook& outlook);
  CaseRecord recordOfEnding(const PlannedCase& planned, Seconds limit, Seconds taken);

  WorkerSetup setup_;
  std::unique_ptr<SuiteProcess> starting_;
  std::unique_ptr<SuiteProcess> process_;
  // The driver mishandled an invalid call or a random case, or ran one that may damage it. What it does
  // afterwards is no evidence about other cases, and its exit is not judged.
  bool spoiled_ = false;
  bool hasQuickContexts_ = false;
  // Of the batch that the process was given last.
  Harm harm_ = Harm::none;
  bool lastRanSpoiled_ = false;
};

}  // namespace clgate
