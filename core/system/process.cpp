#include "core/system/process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <thread>

#include "core/system/descriptor.hpp"

namespace clgate {
namespace {

// A process that is stuck in a kernel driver does not die even of SIGKILL.
constexpr std::chrono::milliseconds kTimeToDie{5000};
constexpr std::chrono::milliseconds kDeathPollInterval{5};

std::vector<char*> pointersTo(std::vector<std::string>& texts) {
  std::vector<char*> pointers(texts.size() + 1);
  std::ranges::transform(texts, pointers.begin(), [](std::string& text) { return text.data(); });
  return pointers;
}

std::vector<std::string> variablesOf(const ProcessSetup& setup) {
  std::vector<std::string> variables;
  for (const auto& [name, value] : setup.changes) variables.emplace_back(name).append("=").append(value);
  for (char** inherited = environ; *inherited != nullptr; ++inherited) {
    const std::string name(*inherited, strcspn(*inherited, "="));
    if (!setup.changes.contains(name) && !setup.without.contains(name)) variables.emplace_back(*inherited);
  }
  return variables;
}

// Copies above all of the child's numbers, so that putting one in its place cannot overwrite another.
std::map<int, Descriptor> copiesOf(const std::map<int, int>& descriptors) {
  std::map<int, Descriptor> copies;
  for (const auto& [inChild, here] : descriptors) {
    const int copy = fcntl(here, F_DUPFD_CLOEXEC, descriptors.rbegin()->first + 1);
    if (copy < 0) throw std::system_error(errno, std::generic_category(), "cannot copy a descriptor");
    copies.emplace(inChild, copy);
  }
  return copies;
}

std::string signalName(int number) {
  static const std::map<int, const char*> kNames{
      {SIGSEGV, "SIGSEGV"}, {SIGABRT, "SIGABRT"}, {SIGBUS, "SIGBUS"},   {SIGFPE, "SIGFPE"},
      {SIGILL, "SIGILL"},   {SIGKILL, "SIGKILL"}, {SIGTRAP, "SIGTRAP"}, {SIGTERM, "SIGTERM"},
      {SIGINT, "SIGINT"},   {SIGHUP, "SIGHUP"}};
  return kNames.contains(number) ? kNames.at(number) : fmt::format("signal {}", number);
}

}  // namespace

std::string besideClgate(const char* file) {
  return fs::read_symlink("/proc/self/exe").replace_filename(file);
}

std::string endingOf(int status) {
  return WIFSIGNALED(status) ? signalName(WTERMSIG(status)) : fmt::format("exit({})", WEXITSTATUS(status));
}

ChildProcess::ChildProcess(const ProcessSetup& setup) : isForeground_(setup.isForeground) {
  std::vector<std::string> command = setup.command;
  // glibc 2.28 cannot spawn in another folder.
  if (!setup.folder.empty())
    command.insert(command.begin(), {"/usr/bin/env", "--chdir=" + setup.folder.string(), "--"});
  std::vector<std::string> variables = variablesOf(setup);
  const auto copies = copiesOf(setup.descriptors);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (!isForeground_) posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  for (const auto& [inChild, copy] : copies) posix_spawn_file_actions_adddup2(&actions, copy.get(), inChild);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t all;
  sigfillset(&all);
  // As under nohup.
  if (isForeground_) sigdelset(&all, SIGHUP);
  posix_spawnattr_setsigdefault(&attributes, &all);
  posix_spawnattr_setflags(
      &attributes, isForeground_ ? POSIX_SPAWN_SETSIGDEF : POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);
  const int error = posix_spawnp(&pid_, command[0].c_str(), &actions, &attributes, pointersTo(command).data(),
                                 pointersTo(variables).data());
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot start " + command[0]);
}

// Leaves the child unreaped, so that its id still names its group.
bool ChildProcess::hasExited() const {
  siginfo_t state{};
  return isFinished() || waitid(P_PID, pid_, &state, WEXITED | WNOHANG | WNOWAIT) != 0 || state.si_pid != 0;
}

int ChildProcess::finish() {
  if (status_) return *status_;
  if (!isForeground_) kill(-pid_, SIGKILL);
  // It may have left its group or, under emulation, not have made it yet.
  kill(pid_, SIGKILL);
  for (auto polls = kTimeToDie / kDeathPollInterval; polls > 0 && !hasExited(); --polls)
    std::this_thread::sleep_for(kDeathPollInterval);
  waitpid(pid_, &status_.emplace(0), WNOHANG);
  return *status_;
}

std::optional<int> ChildProcess::wait(Seconds limit, const std::function<bool()>& shouldStop) {
  // A child that is soon done is soon seen to be.
  std::chrono::milliseconds pause{1};
  for (Deadline deadline(pid_, limit); !shouldStop() && !deadline.hasPassed();) {
    if (hasExited()) return finish();
    std::this_thread::sleep_for(std::min(++pause, Deadline::kTick));
  }
  finish();
  return std::nullopt;
}

}  // namespace clgate
