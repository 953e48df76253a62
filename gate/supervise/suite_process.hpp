// A child that speaks the protocol of core/records/protocol.hpp, and the supervisor's end of that protocol.
// The child is clgate-suite, or a program that the doctor runs.
#pragma once

#include <functional>
#include <optional>
#include <set>
#include <stdexcept>
#include <string>
#include <vector>

#include "core/records/json.hpp"
#include "core/system/descriptor.hpp"
#include "core/system/process.hpp"

namespace clgate {

// A program that the doctor runs, such as clgate-probe. Its output is kept rather than logged, and only an
// interrupt stops it.
struct DoctorProgram {
  // A path, or a name to look for on PATH.
  std::string file;
  // Variables that it does not inherit.
  std::set<std::string> without;
};

// How a child ended.
struct Ending {
  // `not_run` where the run was stopped.
  Outcome outcome = Outcome::crash;
  // "SIGSEGV" or "exit(0)".
  std::string how;
  bool exitedWithZero = false;
  // By the OOM killer or an administrator, for example: no fault in a driver raises such a signal.
  bool wasKilledFromOutside = false;
  std::string lastCall;
  bool lastCallReturned = false;
  // The functions whose commands may still have been running.
  std::vector<std::string> unfinished;
  // What the case said that it was doing; mostly empty.
  std::string activity;
  // The end of what it printed.
  std::string output;

  // "crashed with SIGSEGV in clFinish".
  std::string describe() const;
};

// Children were killed from outside again and again, which says nothing about a driver.
struct KilledFromOutside : std::runtime_error {
  explicit KilledFromOutside(const Ending& last);
};

// How often a piece of work is tried while its child keeps being killed from outside.
inline constexpr int kTriesWhenKilled = 3;

// A child that has begun no call but queries for this long counts as hung, where that hang is expected.
struct Stall {
  Seconds limit;
  std::function<bool(const Ending&)> isExpected;
};

class SuiteProcess {
 public:
  // The child dies with the thread that made it.
  explicit SuiteProcess(const std::vector<std::string>& arguments, const Environment& changes = {},
                        const std::optional<DoctorProgram>& program = std::nullopt);
  ~SuiteProcess();
  SuiteProcess(const SuiteProcess&) = delete;
  SuiteProcess& operator=(const SuiteProcess&) = delete;

  void send(const Json& message);
  void closeInput();
  // From now on a compiler may print a user's source.
  void keepOutputPrivate() { isPrivate_ = true; }
  bool isOutputPrivate() const { return isPrivate_; }
  pid_t id() const { return child_->id(); }

  // The next message. Empty once the child has ended, or was killed at the limit or on a stop: see ending().
  std::optional<Json> receive(Seconds limit, const std::optional<Stall>& stall = std::nullopt);
  const Ending& ending() const { return ending_; }

 private:
  std::optional<Json> takeMessage();
  void pump(std::chrono::milliseconds wait);
  void noteOutput(std::string_view bytes);
  // Puts the call that the child has published into ending_, and gives the number of its steps.
  uint32_t readLastCall();
  // Ends the child, and fills in ending_. `killedFor` is empty where it ended by itself.
  void reap(std::optional<Outcome> killedFor);

  bool isDoctorProgram_;
  bool isPrivate_ = false;
  std::optional<ChildProcess> child_;
  Descriptor channel_;
  Descriptor output_;
  Descriptor lastCall_;
  std::string unsent_;
  std::string received_;
  size_t loggedBytes_ = 0;
  Ending ending_;
};

}  // namespace clgate
