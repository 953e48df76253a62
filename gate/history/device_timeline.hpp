// Follows one device from run to run. It goes by the cases' own results, so it does not matter which baseline
// or policy judged each run.
#pragma once

#include <memory>
#include <unordered_map>

#include "gate/history/history.hpp"

namespace clgate::history {

// The time for which one case had one fault, or the device lacked one capability.
struct Episode {
  Fault fault;
  std::string signature;
  // The number of the device's drivers before the one under which it began.
  size_t period = 0;
  size_t lastFailure = 0;
  size_t failedRuns = 0;
  size_t failedTries = 0;
};

DeviceRecord withoutCases(const DeviceRecord& device);

class DeviceTimeline {
 public:
  // Gives whether the driver has changed since the device's last run.
  bool add(size_t run, const fleet::CardOutline& card, const fleet::Installation& installation);

  // As it was last listed, without its cases.
  const DeviceRecord& device() const { return device_; }
  void addTo(History& history, const std::string& label) const;

 private:
  struct CaseTimeline {
    std::vector<Episode> episodes;
    // The signature of each is the behaviour that the case no longer shows, or empty where it is unsupported.
    std::vector<Episode> losses;
    std::vector<std::string> shows;
    // With every signature since it last passed. Null where it did not fail.
    std::unique_ptr<CaseRecord> failure;
    std::optional<Moment> lastRun;
    size_t lastPeriod = 0;
    Outcome lastOutcome = Outcome::not_run;
    std::vector<uint32_t> runsInPeriod;
  };

  CaseTimeline& enter(const std::string& id);
  void leave(CaseTimeline& timeline, Outcome outcome) const;
  // It passed, or is unsupported.
  void noteSuccess(const std::string& id, const CaseRecord& record);
  void noteLoss(CaseTimeline& timeline, const std::string& id, const std::string& what,
                const std::string& behaviour) const;
  void noteFailure(const CaseRecord& record);
  Episode episodeOf(const CaseRecord& record, const CaseTimeline& timeline) const;
  void noteCapabilities(const DeviceRecord& device);

  DeviceRecord device_;
  fleet::Installation installation_;
  Moment now_;
  size_t period_ = 0;
  std::unordered_map<std::string, CaseTimeline> cases_;
  // Of the last run whose health cases passed, as they report some.
  std::optional<std::pair<Moment, Capabilities>> capabilities_;
  std::vector<Episode> losses_;
  // Of all failures in the runs before this one.
  std::set<std::string> signatures_;
  std::map<std::string, SpeedSeries> speed_;
};

}  // namespace clgate::history
