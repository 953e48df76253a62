#pragma once

#include <string>
#include <vector>

#include "core/system/names.hpp"

namespace clgate {

// What an application needs, in the order in which it meets them; then what lies beside that chain.
enum class Link {
  loader,
  vendor_file,
  library,
  cxx_runtime,
  platform,
  device,
  context,
  queue,
  compiler,
  launch,
  coexistence,
  folder,
};

constexpr auto namesOf(Link) {
  return std::array{"loader",  "vendor_file", "library",  "cxx_runtime", "platform",    "device",
                    "context", "queue",       "compiler", "launch",      "coexistence", "folder"};
}

enum class Severity { broken, warning };

constexpr auto namesOf(Severity) { return std::array{"broken", "warning"}; }

// One finding of the doctor. The title holds only what was observed.
struct Diagnosis {
  Severity severity = Severity::broken;
  Link link = Link::loader;
  std::string title;
  // The driver's library, as it is registered. Empty where the finding is about the machine.
  std::string driver;
  std::vector<std::string> devices;
  std::vector<std::string> observed;
  std::vector<std::string> likely;
  std::vector<std::string> next_steps;

  // The later links are what the health cases try. Release 0.1.0 stored the C++ runtime's as a warning.
  bool keepsADeviceAway() const {
    return link == Link::cxx_runtime ||
           (severity == Severity::broken && (link <= Link::device || link == Link::coexistence));
  }
};

}  // namespace clgate
