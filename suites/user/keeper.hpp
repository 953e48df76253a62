// Runs a command so that nothing of it is left afterwards.
//
// A process group would not do, as a program's children may leave it. So a copy of clgate-suite, the keeper,
// stands between the worker and the command. It inherits every orphan, and kills them all once the command
// has ended or the worker has died.
#pragma once

#include "core/system/process.hpp"

namespace clgate::user {

inline constexpr std::string_view kKeeperFlag = "--keep-command";

struct CommandResult {
  // As waitpid gives it. Empty where the program could not be started.
  std::optional<int> status;
  std::string whyNotStarted;
  std::string output;
  std::string errors;
  // It printed more than is kept.
  bool isCutShort = false;
};

// Waits for as long as it takes: the supervisor keeps the deadline. What the command prints also goes to our
// standard error.
CommandResult runKept(ProcessSetup setup);

// The keeper's main function.
int keepCommand(const std::vector<std::string>& command);

}  // namespace clgate::user
