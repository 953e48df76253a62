#pragma once

#include <string>
#include <vector>

#include "core/records/run_record.hpp"

namespace clgate {

struct CapabilityChange {
  // A kind of offer, "limits" or "memory".
  std::string kind;
  std::string name;
  // " 4096 -> 1024", for a number.
  std::string values;
  // What that number is now.
  uint64_t number = 0;

  std::string text() const { return kind + "/" + name + values; }
};

// Starts the cause of a loss.
inline constexpr std::string_view kNoLongerOffered = "no longer offered: ";

// Of a capability's name, or of a loss's cause. cl_khr_fp64, __opencl_c_fp64 and fp64 have the same.
std::string featureKey(std::string name);

// Health cases report some kinds of capability. Where one did not pass, a kind that is absent is unknown.
bool mayLackCapabilities(const DeviceRecord& device);

// Of losses that are one: a feature under several names, or a limit.
std::string causeOfLoss(const std::vector<CapabilityChange>& losses);

struct CapabilityChanges {
  std::vector<CapabilityChange> gained;
  std::vector<CapabilityChange> lost;
};

// What a host has now, of what the baseline's had; at most 1. A CPU device's sizes follow it.
struct HostShares {
  double memory = 1;
  double cores = 1;
};

HostShares hostSharesOf(const Host& before, const Host& now);

CapabilityChanges compareCapabilities(const Capabilities& before, const Capabilities& now,
                                      double memoryTolerance, const HostShares& host);

}  // namespace clgate
