// One child, clgate-suite or a probe, spawned in a process group of its own, and the supervisor's end of
// records/protocol.hpp.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "gate/supervise/deadline.hpp"
#include "records/json.hpp"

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
  std::string lastCall;
  bool lastCallReturned = false;
  // The end of what it printed.
  std::string output;

  // "crashed with SIGSEGV in clFinish".
  std::string describe() const;
};

class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  int get() const { return number_; }

 private:
  int number_;
};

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
