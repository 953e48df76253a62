#include "gate/supervise/interrupt.hpp"

#include <atomic>
#include <csignal>

namespace clgate {
namespace {
std::atomic<bool> interruptSeen = false;
std::atomic<bool> stopWanted = false;
}  // namespace

void catchInterrupts() {
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    const auto earlier = std::signal(number, [](int) { interruptSeen = true; });
    // As under nohup.
    if (number == SIGHUP && earlier == SIG_IGN) std::signal(number, SIG_IGN);
  }
  // A closed pipe and a file size limit are errors of a write, not reasons to die.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  // Where the caller ignores it, workers' exit statuses would be lost.
  std::signal(SIGCHLD, SIG_DFL);
}

bool wasInterrupted() { return interruptSeen; }
void requestStop() { stopWanted = true; }
bool stopRequested() { return stopWanted || interruptSeen; }

}  // namespace clgate
