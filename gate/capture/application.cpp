#include "gate/capture/application.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <sys/wait.h>

#include <atomic>
#include <csignal>
#include <thread>

#include "core/system/text.hpp"
#include "gate/doctor/examination.hpp"

namespace clgate::capture {
namespace {

std::atomic<int> signalToPassOn = 0;
std::atomic<bool> wasSignalled = false;

// While one lives, the signals that would stop clgate are the program's.
class SignalRelay {
 public:
  SignalRelay() {
    struct sigaction relay {};
    relay.sa_flags = SA_SIGINFO;
    relay.sa_sigaction = [](int number, siginfo_t* origin, void*) {
      wasSignalled = true;
      // A terminal signals the program itself.
      if (origin->si_code != SI_KERNEL) signalToPassOn = number;
    };
    for (auto& [number, earlier] : earlier_) {
      sigaction(number, nullptr, &earlier);
      if (earlier.sa_handler != SIG_IGN) sigaction(number, &relay, nullptr);
    }
  }
  ~SignalRelay() {
    for (const auto& [number, earlier] : earlier_) sigaction(number, &earlier, nullptr);
  }
  SignalRelay(const SignalRelay&) = delete;
  SignalRelay& operator=(const SignalRelay&) = delete;

 private:
  std::map<int, struct sigaction> earlier_{{SIGINT, {}}, {SIGTERM, {}}, {SIGHUP, {}}, {SIGQUIT, {}}};
};

int unreadInputBytes() {
  int bytes = 0;
  return isatty(STDIN_FILENO) == 0 && ioctl(STDIN_FILENO, FIONREAD, &bytes) == 0 ? bytes : 0;
}

// ocl-icd before 2.3 takes neither a layer nor a list of drivers, so it is given a folder of vendor files.
Environment environmentFor(const fs::path& folder) {
  Environment variables = watch::environmentFor(folder);
  const doctor::Loader loader = doctor::findLoader({doctor::kUsualLimit});
  const auto isRead = [&](const auto& setting) {
    return std::ranges::count(loader.obeys, setting.first) > 0;
  };
  if (loader.kind == doctor::LoaderKind::none || std::ranges::any_of(variables, isRead)) return variables;
  std::vector<std::string> libraries;
  for (const doctor::Registration& driver : doctor::readRegistry(loader).registrations) {
    if (driver.isFollowed()) libraries.push_back(driver.library);
  }
  libraries.push_back(watch::library());
  variables.merge(watch::onlyDrivers(libraries, folder / "vendors"));
  return variables;
}

}  // namespace

ApplicationRun runWatched(ProcessSetup setup, const fs::path& folder, std::optional<Seconds> limit) {
  setup.changes.merge(environmentFor(folder));
  setup.isForeground = true;
  ApplicationRun run;
  writeAtomically(folder / "started", "");
  run.started = fs::last_write_time(folder / "started");
  const int inputBefore = unreadInputBytes();
  const SignalRelay relay;
  ChildProcess child(setup);
  const auto begun = std::chrono::steady_clock::now();
  while (!child.hasExited() && (!limit || run.time < *limit)) {
    if (const int number = signalToPassOn.exchange(0)) kill(child.id(), number);
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
    run.time = std::chrono::steady_clock::now() - begun;
  }
  run.wasStopped = wasSignalled || !child.hasExited();
  run.status = child.finish();
  run.hasReadInput = unreadInputBytes() < inputBefore;
  run.sightings = watch::readSightings(folder);
  return run;
}

std::string endingSentence(const std::vector<std::string>& command, int status) {
  const std::string program = firstLine(fs::path(command.at(0)).filename().string());
  return WIFSIGNALED(status) ? fmt::format("{} was ended by {}", program, endingOf(status))
                             : fmt::format("{} exited with status {}", program, WEXITSTATUS(status));
}

}  // namespace clgate::capture
