#include "gate/repro/trial.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <fstream>
#include <thread>

#include "gate/supervise/interrupt.hpp"

namespace clgate::repro {
namespace {

constexpr const char* kOutputFile = "trial.log";
constexpr uintmax_t kShownOutputBytes = 2048;
constexpr Seconds kCompilerLimit{120};
// What env answers where it finds no such program.
constexpr int kNotFound = 127;
constexpr int kCannotTell = 2;

// Gives the wait status; nothing at the limit.
std::optional<int> runIn(const fs::path& folder, std::vector<std::string> words, Seconds limit) {
  // glibc 2.28 cannot spawn in another folder.
  words.insert(words.begin(), {"/usr/bin/env", "--chdir=" + folder.string()});
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, (folder / kOutputFile).c_str(),
                                   O_WRONLY | O_CREAT | O_TRUNC, 0600);
  posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  pid_t pid = -1;
  const int error = posix_spawn(&pid, arguments[0], &actions, &attributes, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot start " + words[0]);

  int status = 0;
  for (Deadline deadline(pid, limit); !stopRequested() && !deadline.hasPassed();) {
    if (waitpid(pid, &status, WNOHANG) == pid) return status;
    std::this_thread::sleep_for(Deadline::kTick);
  }
  // Not waited for: a process that is stuck in a kernel driver does not die even of this.
  kill(-pid, SIGKILL);
  if (stopRequested()) throw std::runtime_error("interrupted");
  return std::nullopt;
}

std::string endOfOutput(const fs::path& folder) {
  const uintmax_t size = fs::file_size(folder / kOutputFile);
  std::ifstream file(folder / kOutputFile, std::ios::binary);
  file.seekg(size - std::min(size, kShownOutputBytes));
  return {std::istreambuf_iterator<char>(file), {}};
}

}  // namespace

TrialResult tryReproducer(const fs::path& folder, const Environment& environment, Seconds limit) {
  using enum TrialResult::State;
  const auto built = runIn(folder, {"cc", kSourceFile, "-lOpenCL", "-lm"}, kCompilerLimit);
  if (built && WIFEXITED(*built) && WEXITSTATUS(*built) == kNotFound)
    return {notBuilt, "there is no C compiler"};
  if (built != 0) return {notBuilt, fmt::format("`{}` fails", kBuildCommand), endOfOutput(folder)};

  // A crash is an expected result, and a driver's core file can take minutes and gigabytes.
  const rlimit noCoreFile{0, 0};
  setrlimit(RLIMIT_CORE, &noCoreFile);
  std::vector<std::string> words;
  for (const auto& [variable, value] : environment) words.push_back(fmt::format("{}={}", variable, value));
  words.emplace_back("./a.out");
  const auto status = runIn(folder, words, limit);
  const std::string output = endOfOutput(folder);
  if (!status) return {notReproduced, fmt::format("no end in {:.0f} s", limit.count()), output};
  if (WIFSIGNALED(*status)) return {reproduced, strsignal(WTERMSIG(*status)), output};
  const int code = WEXITSTATUS(*status);
  const std::string how = fmt::format("exit status {}", code);
  if (code == kNotFound || code == kNotFound - 1) return {notBuilt, "it cannot be started", output};
  return {code == 0 || code == kCannotTell ? notReproduced : reproduced, how, output};
}

}  // namespace clgate::repro
