#include "suites/user/keeper.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <iostream>
#include <sstream>
#include <thread>

#include "core/system/descriptor.hpp"
#include "core/system/inspect.hpp"

namespace clgate::user {
namespace {

// The keeper reports on it, and reads the end of input from it when the worker dies.
constexpr int kLifelineFd = 3;
constexpr char kStatusMark = '=';
constexpr size_t kMostOutputBytes = 16 << 20;
constexpr std::chrono::milliseconds kKeeperTick{5};

struct Channel {
  Descriptor ours;
  Descriptor theirs;
};

Channel newChannel(bool isTwoWay) {
  std::array<int, 2> ends{};
  if ((isTwoWay ? socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data())
                : pipe2(ends.data(), O_CLOEXEC)) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot open a pipe for the command");
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

std::vector<pid_t> ownChildren() {
  std::vector<pid_t> children;
  for (const fs::path& process : entriesOf("/proc", "[0-9]*")) {
    const std::string line = startOf(process / "stat").value_or(")");
    char state = 0;
    pid_t parent = 0;
    std::istringstream(line.substr(line.rfind(')') + 1)) >> state >> parent;
    if (parent == getpid()) children.push_back(std::stoi(process.filename()));
  }
  return children;
}

// Each that dies hands its own children to us. One that is stuck in a kernel driver never dies.
void killDescendants() {
  for (auto rounds = std::chrono::seconds(5) / kKeeperTick; rounds > 0; --rounds) {
    pid_t reaped = 0;
    while ((reaped = waitpid(-1, nullptr, WNOHANG)) > 0) {
    }
    if (reaped < 0) return;
    for (const pid_t child : ownChildren()) kill(child, SIGKILL);
    std::this_thread::sleep_for(kKeeperTick);
  }
}

}  // namespace

int keepCommand(const std::vector<std::string>& command) {
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) std::signal(number, SIG_IGN);
  fcntl(kLifelineFd, F_SETFD, FD_CLOEXEC);
  std::string report;
  try {
    ChildProcess child({.command = command});
    pollfd lifeline{kLifelineFd, POLLIN, 0};
    while (!child.hasExited() && poll(&lifeline, 1, kKeeperTick.count()) <= 0) {
    }
    report = kStatusMark + std::to_string(child.finish());
  } catch (const std::system_error& error) {
    report = error.what();
  }
  killDescendants();
  return write(kLifelineFd, report.data(), report.size()) < 0 ? 1 : 0;
}

CommandResult runKept(ProcessSetup setup) {
  std::array channels{newChannel(false), newChannel(false), newChannel(true)};
  setup.command.insert(setup.command.begin(), {fs::read_symlink("/proc/self/exe"), std::string(kKeeperFlag)});
  std::vector<pollfd> watched;
  for (const int number : {STDOUT_FILENO, STDERR_FILENO, kLifelineFd}) {
    setup.descriptors[number] = channels[watched.size()].theirs.get();
    watched.push_back({channels[watched.size()].ours.get(), POLLIN, 0});
  }
  const ChildProcess keeper(setup);
  for (Channel& channel : channels) channel.theirs = Descriptor();

  CommandResult result;
  std::string report;
  const std::array texts{&result.output, &result.errors, &report};
  // Once the keeper has ended, only what is in the pipes already is taken.
  while (poll(watched.data(), watched.size(), watched.back().fd < 0 ? 0 : -1) != 0) {
    for (size_t i = 0; i < watched.size(); ++i) {
      if (std::exchange(watched[i].revents, 0) == 0) continue;
      std::string bytes(1 << 16, '\0');
      bytes.resize(std::max<ssize_t>(read(watched[i].fd, bytes.data(), bytes.size()), 0));
      if (bytes.empty()) watched[i].fd = -1;
      if (texts[i]->size() + bytes.size() > kMostOutputBytes) {
        result.isCutShort = true;
        continue;
      }
      *texts[i] += bytes;
      if (texts[i] != &report) std::cerr << bytes;
    }
  }
  if (report.empty()) throw std::invalid_argument("the command could not be run, or was killed from outside");
  if (report[0] == kStatusMark) {
    result.status = std::stoi(report.substr(1));
  } else {
    result.whyNotStarted = report;
  }
  return result;
}

}  // namespace clgate::user
