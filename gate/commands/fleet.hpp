// The subcommands that read saved verdicts. Each returns the exit status, and throws where its input is bad.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace clgate {

struct FleetOptions {
  std::vector<std::string> runs;
  std::string runList;
  std::string hostList;
  std::optional<double> maxAge;
  bool asJson = false;
  std::string out;
};

int fleetCommand(const FleetOptions& options);
int statusCommand(const std::string& place, std::optional<double> maxAge);

}  // namespace clgate
