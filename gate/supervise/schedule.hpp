// Which cases run when, and on how many workers.
#pragma once

#include <deque>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "core/records/device_record.hpp"
#include "core/system/host.hpp"

namespace clgate {

// Cases that go to one worker, in this order.
using Batch = std::span<const PlannedCase>;

struct Schedule {
  std::vector<Batch> health;
  // Side by side: the quickest tier first, so that a bad driver shows early, and in each the longest first.
  std::vector<Batch> shared;
  // With the machine to themselves.
  std::vector<Batch> exclusive;
};

// `before` is the device in the baseline, or null; its times tell which batches are long.
Schedule scheduleOf(Batch plan, const DeviceRecord* before);

// Deals batches to workers that run side by side. A worker that has run error cases is replaced before it
// runs others, and a new one's context holds up every worker on a GPU. So only a few start on those cases.
class BatchQueue {
 public:
  explicit BatchQueue(const std::vector<Batch>& batches);

  // Workers are numbered from 0.
  std::optional<Batch> nextFor(size_t worker);

 private:
  std::mutex mutex_;
  std::deque<Batch> validUse_;
  std::deque<Batch> errors_;
};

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

}  // namespace clgate
