// Which card a device is. Several drivers may list one card, and a driver may list a card in parts.
#pragma once

#include "core/records/run_record.hpp"

namespace clgate {

using DevicePointers = std::vector<const DeviceRecord*>;

// The tested ones first.
DevicePointers listedDevices(const RunRecord& run);

// Devices at one place count once, however many drivers list them. Each part of a card counts.
size_t distinctDeviceCount(const DevicePointers& devices);

// The address, the UUID or the key: the first that tells it from the others of its name. Empty without such
// others.
std::string placeAmong(const DevicePointers& devices, const DeviceRecord& device);
// "NVIDIA H100 [0000:3b:00.0]", or the name alone.
std::string labelAmong(const DevicePointers& devices, const DeviceRecord& device);

}  // namespace clgate
