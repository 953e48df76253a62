// What an operator asks of a run, from --policy and the --expect options.
#pragma once

#include <string>
#include <vector>

#include "core/records/device_record.hpp"
#include "gate/store/files.hpp"

namespace clgate {

// A pattern matches a device's name, platform, type or key.
bool deviceMatches(const std::string& pattern, const DeviceRecord& device);
bool anyGlobMatches(const std::vector<std::string>& patterns, const std::string& text);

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

  bool hasExpired(const Waiver& waiver) const { return !waiver.expires.empty() && waiver.expires < today; }
  // `subjects` is &Waiver::cases or &Waiver::capabilities. Null where none applies.
  const Waiver* waiverFor(const DeviceRecord& tested, std::vector<std::string> Waiver::*subjects,
                          const std::string& subject) const;
  const Waiver* waiverForSetUp(const std::string& title) const;
};

Policy loadPolicy(const fs::path& file);

}  // namespace clgate
