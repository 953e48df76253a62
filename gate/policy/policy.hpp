// What an operator asks of a run, from --policy and the --expect options.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/records/device_record.hpp"
#include "gate/policy/failure_bounds.hpp"

namespace clgate {

// A pattern matches a device's name, platform, type or key.
bool deviceMatches(const std::string& pattern, const DeviceRecord& device);

struct Expectation {
  std::string device = "*";
  size_t count = 1;
  // Of every tested device that matches.
  std::string driver = "*";
  std::vector<std::string> capabilities;

  // From "PATTERN[:COUNT]".
  static Expectation parse(const std::string& option);
};

struct Waiver {
  std::vector<std::string> cases;
  std::vector<std::string> capabilities;
  std::string device = "*";
  std::string driver = "*";
  std::string reason;
  // The last day on which it applies; empty for none.
  std::string expires;
  // "file:line".
  std::string where;
  // Globs for the titles of the doctor's findings.
  std::vector<std::string> setUp;
  // Without signatures, it covers whatever happens to its cases.
  FailureBounds bounds;
  // Times as long, and growth in a cycle.
  std::optional<double> mostSlowdown;
  std::optional<double> mostLeak;
  // What must be left of a limit among its capabilities.
  std::optional<double> least;
  // Globs for the compiler's first error, in a case that does not build.
  std::vector<std::string> buildErrors;
  // By id, for the cases that must stay within less than `bounds`.
  std::map<std::string, FailureBounds> narrower;

  // Whether the record's failure with that signature is within all of its bounds.
  bool excuses(const CaseRecord& record, const std::string& signature) const;
};

struct Policy {
  std::vector<Expectation> expectations;
  // --expect-driver without --expect-device.
  std::string anyDriver;
  std::vector<Waiver> waivers;
  // The share by which a size that moves with free memory may shrink.
  double memoryTolerance = 0.25;
  // Factors by which a case takes longer than in the baseline.
  double blockingSlowdown = 2;
  double shownSlowdown = 1.3;
  // The steady growth in each cycle that counts as a leak.
  double leakBytes = 512;
  // Globs for the sweeps whose results must be the baseline's, bit for bit.
  std::vector<std::string> sameBits;
  // The share of each card's memory that card/memory/drained tests.
  double cardMemory = 0;
  bool strict = false;
  std::string today;
  // The file's settings alone, as policyText gives them.
  std::string text;

  bool hasExpired(const Waiver& waiver) const { return !waiver.expires.empty() && waiver.expires < today; }
  // The first that applies to the device today and covers the fault; null where there is none.
  const Waiver* waiverFor(const DeviceRecord& tested, const std::function<bool(const Waiver&)>& covers) const;
  const Waiver* waiverForSetUp(const std::string& title) const;
};

Policy readPolicy(const TomlTable& table);
Policy loadPolicy(const fs::path& file);

}  // namespace clgate
