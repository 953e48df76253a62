// The doctor: walks the chain from the loader to a launch, and names each driver's first broken link.
#pragma once

#include "gate/doctor/registry.hpp"

namespace clgate::doctor {

inline constexpr Seconds kUsualLimit{15};

struct Driver {
  // A vendor file, a variable, or the loader where only that knows of the driver.
  std::string source;
  // Empty where only the loader knows of the driver.
  std::string library;
  // The library's real path, if it loads.
  std::string path;
  std::vector<Platform> platforms;
  std::vector<Diagnosis> findings;

  bool isBroken() const { return std::ranges::count(findings, Severity::broken, &Diagnosis::severity) > 0; }
};

struct Examination {
  Loader loader;
  std::vector<Driver> drivers;
  // The drivers' and the machine's, the broken links first.
  std::vector<Diagnosis> findings;

  bool isHealthy() const { return findings.empty() || findings.front().severity != Severity::broken; }
};

enum class Depth {
  // Takes each device that the loader lists to work, and so makes no context on it.
  listing,
  launch,
};

// `limit` is for each link of each probe.
Examination examine(Seconds limit, Depth depth = Depth::launch);

}  // namespace clgate::doctor
