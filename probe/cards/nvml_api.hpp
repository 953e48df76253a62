// The part of NVML's binary interface that clgate uses. A test compares it with NVIDIA's header.
#pragma once

#include <array>

namespace clgate::nvml {

using Device = struct OpaqueDevice*;
// What the header calls `unsigned long long`.
using Count = unsigned long long;

inline constexpr int kSuccess = 0;
inline constexpr int kInsufficientSize = 7;

inline constexpr int kCorrected = 0;
inline constexpr int kUncorrected = 1;
inline constexpr int kVolatile = 0;
inline constexpr int kAggregate = 1;
inline constexpr int kRetiredForCorrected = 0;
inline constexpr int kRetiredForUncorrected = 1;
inline constexpr int kProcessorClock = 1;
inline constexpr int kMemoryClock = 2;
inline constexpr int kDieSensor = 0;
inline constexpr int kPowerPolicy = 0;
inline constexpr int kThermalPolicy = 1;

// Why the clocks are held down.
inline constexpr Count kApplicationClocks = 0x2;
inline constexpr Count kPowerCap = 0x4;
inline constexpr Count kHardwareSlowdown = 0x8;
inline constexpr Count kSoftwareThermal = 0x20;
inline constexpr Count kHardwareThermal = 0x40;
inline constexpr Count kPowerBrake = 0x80;

inline constexpr Count kNotAvailable = ~Count{0};

struct PciInfo {
  std::array<char, 16> legacyBusId;
  unsigned domain;
  unsigned bus;
  unsigned device;
  unsigned deviceId;
  unsigned subsystemId;
  std::array<char, 32> busId;
};

struct Process {
  unsigned id;
  Count bytes;
  unsigned gpuInstance;
  unsigned computeInstance;
};

struct Memory {
  Count total;
  Count free;
  Count used;
};

struct Utilization {
  unsigned processors;
  unsigned memory;
};

struct Violation {
  Count referenceMicroseconds;
  Count nanoseconds;
};

}  // namespace clgate::nvml
