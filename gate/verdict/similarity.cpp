#include "gate/verdict/similarity.hpp"

#include "gate/fleet/installation.hpp"

namespace clgate {

BaselineSimilarity similarityOf(const RunRecord* baseline, const DeviceRecord* before, const RunRecord& run,
                                const DeviceRecord& device) {
  if (baseline == nullptr || before == nullptr) return {};
  const auto identity = [](const DeviceRecord& it) {
    return std::tie(it.name, it.driver_version, it.platform_version);
  };
  const Host& earlier = baseline->host;
  const bool hasOtherCores = device.type == "cpu" && earlier.allowed_cores != 0 &&
                             run.host.allowed_cores != 0 && earlier.allowed_cores != run.host.allowed_cores;
  return {.hasBaseline = true,
          .sameDriver = identity(*before) == identity(device) &&
                        fleet::holdsTheSameDrivers(baseline->installation, run.installation),
          .sameKindOfMachine =
              earlier.cores == run.host.cores && earlier.processor == run.host.processor && !hasOtherCores,
          .sameHost = earlier.name == run.host.name};
}

}  // namespace clgate
