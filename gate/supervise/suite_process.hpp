// One child, clgate-suite or a probe, spawned in a process group of its own, and the supervisor's end of
// core/records/protocol.hpp.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <stdexcept>
#include "core/records/json.hpp"
#include "gate/store/descriptor.hpp"
#include "gate/supervise/deadline.hpp"

namespace clgate {

// Variables that a worker gets in place of the inherited ones.
using Environment = std::map<std::string, std::string>;

// A child of the doctor. Its output is kept rather than logged, and only an interrupt stops it.
struct ProbeProgram {
  // A path, or a name to look for on PATH.
  std::string file;
  // Variables that it does not inherit.
  std::set<std::string> without;
};

// The path of one of our programs, which are installed side by side.
std::string besideClgate(const char* program);

// How a child ended.
struct Ending {
  // `not_run` where the run was stopped.
  Outcome outcome = Outcome::crash;
  // "SIGSEGV" or "exit(0)".
  std::string how;
  bool exitedWithZero = false;
  // As by the OOM killer or an administrator: no fault in a driver raises such a signal.
  bool wasKilledFromOutside = false;
  std::string lastCall;
  bool lastCallReturned = false;
  // The functions whose commands may still have been running.
  std::vector<std::string> unfinished;
  // The end of what it printed.
  std::string output;

  // "crashed with SIGSEGV in clFinish".
  std::string describe() const;
};

// Children were killed from outside again and again, which says nothing about a driver.
struct KilledFromOutside : std::runtime_error {
  explicit KilledFromOutside(const Ending& last);
};

// How often work is begun whose child is killed from outside each time.
inline constexpr int kTriesWhenKilled = 3;

class SuiteProcess {
 public:
  // The child dies with the thread that made it.
  explicit SuiteProcess(const std::vector<std::string>& arguments, const Environment& changes = {},
                        const std::optional<ProbeProgram>& probe = std::nullopt);
  ~SuiteProcess();
  SuiteProcess(const SuiteProcess&) = delete;
  SuiteProcess& operator=(const SuiteProcess&) = delete;

  void send(const Json& message);
  void closeInput();
  // From now on a compiler may print a user's source.
  void keepOutputPrivate() { isPrivate_ = true; }
  bool isOutputPrivate() const { return isPrivate_; }
  pid_t id() const { return pid_; }

  // The next message. Empty once the child has ended, or was killed at the limit or on a stop: see ending().
  std::optional<Json> receive(Seconds limit);
  const Ending& ending() const { return ending_; }

 private:
  std::optional<Json> takeMessage();
  void pump(std::chrono::milliseconds wait);
  void noteOutput(std::string_view bytes);
  bool hasExited() const;
  // Kills the whole group, as drivers start linkers of their own.
  void reap(std::optional<Outcome> killedFor);

  bool isProbe_;
  bool isPrivate_ = false;
  pid_t pid_ = -1;
  Descriptor channel_;
  Descriptor output_;
  Descriptor lastCall_;
  std::string unsent_;
  std::string received_;
  size_t loggedBytes_ = 0;
  Ending ending_;
};

}  // namespace clgate
