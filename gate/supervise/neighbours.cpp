#include "gate/supervise/neighbours.hpp"

#include <future>

#include "gate/supervise/interrupt.hpp"
#include "gate/supervise/private_caches.hpp"
#include "gate/supervise/worker.hpp"

namespace clgate {
namespace {

bool runsAKernel(const std::string& key, const RunSettings& settings) try {
  const PrivateCaches caches;
  Environment environment = caches.environment();
  environment.insert(settings.environment.begin(), settings.environment.end());
  Worker worker({.deviceKey = key, .environment = environment});
  return worker.runOne(settings.planned(kOneLineKernelCase), settings.caseLimit).outcome == Outcome::pass;
} catch (const DeviceLost&) {
  return false;
}

Neighbour triedAsNeighbour(const DeviceRecord& device, const RunSettings& settings) {
  return {.key = device.key, .platform = device.platform, .works = runsAKernel(device.key, settings)};
}

}  // namespace

std::vector<Neighbour> untestedNeighbours(const RunRecord& run, const RunSettings& settings) {
  std::vector<std::future<Neighbour>> tries;
  for (const DeviceRecord& device : run.untested_devices) {
    if (!stopRequested() && std::ranges::count(run.devices, device.platform, &DeviceRecord::platform) > 0)
      tries.push_back(
          std::async(std::launch::async, triedAsNeighbour, std::cref(device), std::cref(settings)));
  }
  std::vector<Neighbour> tried(tries.size());
  std::ranges::transform(tries, tried.begin(), &std::future<Neighbour>::get);
  return tried;
}

std::vector<std::string> soundNeighbours(const std::vector<Neighbour>& devices, size_t own) {
  std::vector<std::string> keys;
  for (const bool isTested : {true, false}) {
    for (size_t step = 1; step < devices.size(); ++step) {
      const Neighbour& other = devices[(own + step) % devices.size()];
      if (other.isTested == isTested && other.works && other.platform == devices[own].platform &&
          std::ranges::includes(devices[own].faults, other.faults))
        keys.push_back(other.key);
    }
  }
  return keys;
}

}  // namespace clgate
