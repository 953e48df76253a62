// Confirmed faults of real drivers, from known-issues/.
#pragma once

#include <string>
#include <vector>

#include "records/device_record.hpp"
#include "records/toml_table.hpp"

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
  std::vector<std::string> signatures;
};

using KnownIssues = std::vector<KnownIssue>;

KnownIssues shippedKnownIssues();
KnownIssues readKnownIssues(const TomlTable& file);

// Empty unless the issues account for every check that failed. Health cases are never excused.
KnownIssueMark matchKnownIssue(const KnownIssues& issues, const DeviceRecord& device,
                               const CaseRecord& record);

}  // namespace clgate
