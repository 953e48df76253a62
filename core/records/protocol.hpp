// How clgate and a clgate-suite worker talk. Drivers and kernels print to stdout, so both directions use
// JSON lines on a socket of their own.
//
//   --clgate-plan           -> {"plan": [PlannedCase]}          loads no driver
//                              or {"problems": [text]}, where a team's case files have any
//   --clgate-devices        -> {"devices": DeviceList}
//   --clgate-worker KEY     -> {"ready": true}, or {"lost": why} where the device is not listed
//      {"kept": {name: hex}}                                    from the baseline
//      {"run": [id]}        -> for each case, in that order: any {"progress": true},
//                              which starts its time limit anew, any {"offers": {kind: [name]}},
//                              then {"case": CaseRecord}
//      {"run": [id], "reduction": ReductionStep}                the same, for a smaller form of a random case
//      end of input         -> {"exiting": CaseRecord}              for the release of all that it held
#pragma once

#include <cstdint>

namespace clgate::protocol {

inline constexpr const char* kPlanFlag = "--clgate-plan";
inline constexpr const char* kDevicesFlag = "--clgate-devices";
inline constexpr const char* kWorkerFlag = "--clgate-worker";

// Names the last tier that a worker is asked for. Generating the later ones would take most of its start.
inline constexpr const char* kTierVariable = "CLGATE_WORKER_TIER";

// The keys of the other devices that a worker's cases may use, separated by spaces. Unset, they may use all.
inline constexpr const char* kNeighboursVariable = "CLGATE_WORKER_NEIGHBOURS";

inline constexpr int kChannelFd = 3;
// Shared memory that holds a LastCall, and so outlives a worker that is killed.
inline constexpr int kLastCallFd = 4;

struct LastCall {
  char function[63];  // NOLINT(modernize-avoid-c-arrays): its layout is shared between processes
  bool returned;
  // Counts the calls other than queries, which a case may repeat while it waits.
  uint32_t steps;
  // The functions that enqueued commands which may still be running, separated by spaces.
  char unfinished[960];  // NOLINT(modernize-avoid-c-arrays)
  // What the case says that it is doing; mostly empty.
  char activity[256];  // NOLINT(modernize-avoid-c-arrays)
};

}  // namespace clgate::protocol
