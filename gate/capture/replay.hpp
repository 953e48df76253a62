// Runs cases of a capture in a fresh worker, on the device that the application used.
#pragma once

#include "core/casefile/kernel_case.hpp"
#include "core/records/sightings.hpp"
#include "gate/capture/case_folder.hpp"
#include "gate/supervise/worker.hpp"

namespace clgate::capture {

// By the id that idOf() gives.
using Replayed = std::map<std::string, CaseRecord>;

std::string idOf(const casefile::KernelCase& subject, const std::string& path);

class Replayer {
 public:
  // Throws std::runtime_error where clgate does not get that device.
  Replayer(const CaseFolder& folder, const watch::SeenDevice& seen, Seconds limit);

  const DeviceRecord& device() const { return device_; }

  // Runs each case that has been written, on each of its paths. `observed` is empty for an ordinary run, or
  // a value of user::kObserveVariable. The records hold no private text.
  Replayed run(const std::vector<PlannedCase>& plan, const char* observed) const;

  // The contents that an argument was left with; an empty one stands for its first contents.
  std::vector<casefile::Bytes> outputsIn(const CaseRecord& record, size_t argument) const;

 private:
  const CaseFolder& folder_;
  Seconds limit_;
  Environment environment_;
  DeviceRecord device_;
};

// Writes the case, and adds its ids to the plan.
void addToPlan(std::vector<PlannedCase>& plan, const casefile::KernelCase& subject, const CaseFolder& folder);

std::string keptIn(const CaseRecord& record, const std::string& key);

}  // namespace clgate::capture
