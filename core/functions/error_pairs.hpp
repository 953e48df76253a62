// The error codes that the specification lists for each function, and what it takes to provoke each. Versions
// are written 120 for 1.2.
#pragma once

#include <vector>

#include "core/system/names.hpp"

namespace clgate {

enum class HowProvoked {
  driver,      // any program can provoke it, and the driver answers
  loader,      // any program can, but the ICD loader answers
  lacking,     // needs a device that lacks a feature
  config,      // needs particular limits, or unlike devices
  exhaustion,  // needs memory or resources to run out
  never,       // no program can bring it about at will
  noncore,     // comes from an extension or an older text
};

constexpr auto namesOf(HowProvoked) {
  return std::array{"driver", "loader", "lacking", "config", "exhaustion", "never", "noncore"};
}

struct ListedCode {
  const char* name;
  HowProvoked howProvoked;
  // The texts that list it.
  int firstVersion = 100;
  int lastVersion = 999;
  // Where set, the code is allowed only on a device that lists this extension.
  const char* extension = nullptr;
};

struct ListedFunction {
  const char* name;
  int firstVersion;
  std::vector<ListedCode> codes;
};

const std::vector<ListedFunction>& listedFunctions();

// Ends the id of a case that the loader answers, whatever the howProvoked of its pair.
inline constexpr std::string_view kLoaderCaseSuffix = "/loader";

}  // namespace clgate
