// Starts other programs. They are spawned and never forked, as a child that is forked after an OpenCL call
// hangs.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/system/deadline.hpp"
#include "core/system/files.hpp"

namespace clgate {

// Environment variables, by name.
using Environment = std::map<std::string, std::string>;

struct ProcessSetup {
  // The program, as a path or as a name to look for on PATH, and then its arguments. No shell reads them.
  std::vector<std::string> command;
  // The child inherits this process's variables, but with these values, and without those in `without`.
  Environment changes;
  std::set<std::string> without;
  // From a descriptor's number in the child to its number here. Standard input is /dev/null unless given.
  std::map<int, int> descriptors;
  // The working folder; empty for this process's. In another folder, a program that cannot be started shows
  // as one of the exit statuses below instead of as an exception.
  fs::path folder;
  // It runs as a shell would run it: with our standard input and in our process group. Its own children are
  // then left alone.
  bool isForeground = false;
};

// The path of a file that is installed with our programs, which lie side by side.
std::string besideClgate(const char* file);

// "SIGSEGV" or "exit(0)", from a status of waitpid.
std::string endingOf(int status);

inline constexpr int kExitCannotExecute = 126;
inline constexpr int kExitNotFound = 127;

// A child in a process group of its own, with the default handling of every signal. The whole group is killed
// with it, as drivers start linkers of their own.
class ChildProcess {
 public:
  // Throws std::system_error where the program cannot be started.
  explicit ChildProcess(const ProcessSetup& setup);
  ~ChildProcess() { finish(); }
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;

  pid_t id() const { return pid_; }
  bool hasExited() const;

  // Kills what is left of the group, and gives the child's status as waitpid does. That is 0 for a child
  // which does not die within a few seconds.
  int finish();
  bool isFinished() const { return status_.has_value(); }

  // Lets the child run to its end, and gives its status. Gives nothing where it was killed, at the limit or
  // because `shouldStop` returned true.
  std::optional<int> wait(Seconds limit, const std::function<bool()>& shouldStop);

 private:
  pid_t pid_ = -1;
  bool isForeground_;
  std::optional<int> status_;
};

}  // namespace clgate
