// The case that runs the application itself. Only that shows whether it still gets the device.
#pragma once

#include "gate/capture/application.hpp"
#include "gate/capture/kernel_cases.hpp"

namespace clgate::capture {

inline constexpr const char* kCommandCaseName = "application";

struct CapturedCommand {
  std::vector<std::string> words;
  ApplicationRun run;
  // It needs what is in the user's XDG_CACHE_HOME.
  bool hasOwnCache = false;
};

// Runs the command again, as a case. Throws std::runtime_error, with the reason, where it makes none.
casefile::KernelCase commandCaseOf(const CapturedCommand& captured, const CaseFolder& folder, Seconds limit);

// For the cases' folder: "ffmpeg", or "job" for `env A=1 python3 job.py`.
std::string applicationName(const std::vector<std::string>& command);

}  // namespace clgate::capture
