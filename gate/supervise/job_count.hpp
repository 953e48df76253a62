// How many workers a host and a device have room for.
#pragma once

#include <vector>

#include "core/records/device_record.hpp"
#include "core/system/host.hpp"

namespace clgate {

// What the workers of all devices share.
struct HostRoom {
  uint64_t cores = usableCores();
  uint64_t bytes = usableHostBytes();

  // One of so many equal shares.
  HostRoom shareOf(size_t devices) const { return {cores / devices, bytes / devices}; }
};

// How many of the devices have room for a worker at the same time; at least 1. The others wait their turn.
size_t devicesAtOnce(const std::vector<DeviceRecord>& devices, const HostRoom& room);

// As many workers as the device's memory and its share of the host allow; at least 1.
unsigned jobsOnEveryCore(const DeviceRecord& device, const HostRoom& share);

// The workers for a device, where --jobs does not say.
unsigned defaultJobs(const DeviceRecord& device, size_t cases, const HostRoom& share);

// Whether a case that takes much memory still finds it beside so many workers.
bool hasRoomForLargeCases(const DeviceRecord& device, size_t jobs, const HostRoom& room);

}  // namespace clgate
