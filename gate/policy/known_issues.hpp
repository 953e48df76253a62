// Confirmed faults of real drivers, from known-issues/.
#pragma once

#include <string>
#include <vector>

#include "core/records/device_record.hpp"
#include "gate/policy/failure_bounds.hpp"

namespace clgate {

struct DriverRange {
  std::string platform;
  std::string type;
  std::vector<uint64_t> oldest;
  std::vector<uint64_t> newest;
};

struct KnownIssue {
  KnownIssueMark mark;
  std::vector<DriverRange> drivers;
  std::vector<std::string> cases;
  std::vector<Outcome> outcomes;
  FailureBounds bounds;
  // Its timeout is a call that never returns, and not one that is slow.
  bool neverEnds = false;
};

using KnownIssues = std::vector<KnownIssue>;

KnownIssues shippedKnownIssues();
KnownIssues readKnownIssues(const TomlTable& file);

struct KnownIssueMatch {
  // Empty unless the issues account for every check that failed.
  KnownIssueMark mark;
  // Where an issue names the failure, and this one is larger or the issue does not say how large it may be.
  std::string remark;
};

// Health cases are never excused.
KnownIssueMatch matchKnownIssue(const KnownIssues& issues, const DeviceRecord& device,
                                const CaseRecord& record);

// Those that name this version of the driver. Where there is any, its faults have been recorded.
KnownIssues issuesOf(const KnownIssues& issues, const DeviceRecord& device);

// Whether an issue that is not about every graph says that the case may crash, or may never end.
bool mayCrash(const KnownIssues& issues, const DeviceRecord& device, const std::string& id);
bool mayNeverEnd(const KnownIssues& issues, const DeviceRecord& device, const std::string& id);

// Whether an issue says that the case crashes on some runs, or in several ways.
bool crashesByChance(const KnownIssues& issues, const DeviceRecord& device, const std::string& id);

}  // namespace clgate
