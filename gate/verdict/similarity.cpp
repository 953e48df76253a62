#include "gate/verdict/similarity.hpp"

#include "gate/fleet/installation.hpp"

namespace clgate {

BaselineSimilarity similarityOf(const RunRecord* baseline, const DeviceRecord* before, const RunRecord& run,
                                const DeviceRecord& device) {
  if (baseline == nullptr || before == nullptr) return {};
  const auto identity = [](const DeviceRecord& it) {
    return std::tie(it.name, it.driver_version, it.platform_version);
  };
  return {.hasBaseline = true,
          .sameDriver = identity(*before) == identity(device) &&
                        fleet::holdsTheSameDrivers(baseline->installation, run.installation),
          .sameKindOfMachine =
              baseline->host.cores == run.host.cores && baseline->host.processor == run.host.processor,
          .sameHost = baseline->host.name == run.host.name};
}

}  // namespace clgate
