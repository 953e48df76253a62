#include "gate/repro/reproducer_run.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <cstring>
#include <fstream>

#include "core/system/descriptor.hpp"
#include "gate/supervise/interrupt.hpp"

namespace clgate::repro {
namespace {

constexpr const char* kOutputFile = "reproducer.log";
constexpr uintmax_t kShownOutputBytes = 2048;
constexpr Seconds kCompilerLimit{120};
// The exit status of a reproducer that cannot tell whether the fault is there.
constexpr int kCannotTell = 2;

// Writes the command's output to kOutputFile. Gives the wait status; nothing at the limit.
std::optional<int> runLogged(ProcessSetup setup, Seconds limit) {
  const fs::path file = setup.folder / kOutputFile;
  const Descriptor output(open(file.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600));
  if (output.get() < 0)
    throw std::system_error(errno, std::generic_category(), "cannot write " + file.string());
  setup.descriptors = {{STDOUT_FILENO, output.get()}, {STDERR_FILENO, output.get()}};
  const auto status = ChildProcess(setup).wait(limit, stopRequested);
  if (!status && stopRequested()) throw std::runtime_error("interrupted");
  return status;
}

std::string endOfOutput(const fs::path& folder) {
  const uintmax_t size = fs::file_size(folder / kOutputFile);
  std::ifstream file(folder / kOutputFile, std::ios::binary);
  file.seekg(size - std::min(size, kShownOutputBytes));
  return {std::istreambuf_iterator<char>(file), {}};
}

}  // namespace

ReproducerRun tryReproducer(const fs::path& folder, const Environment& environment, Seconds limit) {
  using enum ReproducerRun::State;
  const auto built =
      runLogged({.command = {"cc", kSourceFile, "-lOpenCL", "-lm"}, .folder = folder}, kCompilerLimit);
  if (built && WIFEXITED(*built) && WEXITSTATUS(*built) == kExitNotFound)
    return {notBuilt, "there is no C compiler"};
  if (built != 0) return {notBuilt, fmt::format("`{}` fails", kBuildCommand), endOfOutput(folder)};

  // A crash is an expected result, and a driver's core file can take minutes and gigabytes.
  const rlimit noCoreFile{0, 0};
  setrlimit(RLIMIT_CORE, &noCoreFile);
  const auto status = runLogged({.command = {"./a.out"}, .changes = environment, .folder = folder}, limit);
  const std::string output = endOfOutput(folder);
  if (!status) return {notReproduced, fmt::format("no end in {:.0f} s", limit.count()), output};
  if (WIFSIGNALED(*status)) return {reproduced, strsignal(WTERMSIG(*status)), output};
  const int code = WEXITSTATUS(*status);
  const std::string how = fmt::format("exit status {}", code);
  if (code == kExitNotFound || code == kExitCannotExecute) return {notBuilt, "it cannot be started", output};
  return {code == 0 || code == kCannotTell ? notReproduced : reproduced, how, output};
}

}  // namespace clgate::repro
