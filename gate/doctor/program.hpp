// The doctor for one program: runs it, and says what it gets from OpenCL.
#pragma once

#include "gate/capture/application.hpp"
#include "gate/doctor/program_trace.hpp"

namespace clgate::doctor {

struct ProgramDevice {
  watch::SeenDevice device;
  bool hasContext = false;
  bool hasLaunches = false;
};

struct ProgramExamination {
  // "ffmpeg exited with status 0".
  std::string ending;
  ProgramTrace trace;
  // Each that the program was told of.
  std::vector<ProgramDevice> devices;
  // Why it got no device, and the drivers that it could not load. The broken links come first.
  std::vector<Diagnosis> findings;

  bool isHealthy() const { return findings.empty() || findings.front().severity != Severity::broken; }
};

// The program's standard output goes to our standard error.
ProgramExamination examineProgram(const std::vector<std::string>& command, std::optional<Seconds> limit);

}  // namespace clgate::doctor
