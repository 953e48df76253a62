#pragma once

#include <string>
#include <vector>

namespace clgate {

struct CaptureOptions {
  std::vector<std::string> command;
  std::string out;
  // Empty for the program's.
  std::string name;
  size_t launches = 3;
  size_t megabytes = 1024;
  double caseTimeout = 300;
  bool leavesCommandOut = false;
  bool hasOwnCache = false;
};

int captureCommand(const CaptureOptions& options);

}  // namespace clgate
