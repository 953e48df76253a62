#include "gate/commands/capture.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <iostream>

#include "core/system/inspect.hpp"
#include "core/system/text.hpp"
#include "gate/capture/command_case.hpp"
#include "gate/report/log.hpp"
#include "gate/repro/command_lines.hpp"
#include "gate/store/output_folder.hpp"
#include "gate/store/work_folder.hpp"

namespace clgate {
namespace capture {
namespace {

constexpr size_t kMostListedKernels = 40;

// The application's caches start empty, so that it builds from source whatever it would load as a binary.
ApplicationRun runApplication(const CaptureOptions& options, const CaseFolder& folder) {
  const WorkFolder cache;
  Environment variables{{watch::kCasesVariable, folder.path()},
                        {watch::kLaunchesVariable, std::to_string(options.launches)},
                        {watch::kMegabytesVariable, std::to_string(options.megabytes)}};
  if (!cache.path().empty() && !options.hasOwnCache) variables["XDG_CACHE_HOME"] = cache.path();
  return runWatched({.command = options.command, .changes = variables}, folder.scratch());
}

// Gives their number. A kernel's further cases are "name-2" and so on.
size_t writeKernelCases(std::vector<SeenKernel>& kernels, const CaseFolder& folder) {
  std::set<std::string> taken{kCommandCaseName};
  for (SeenKernel& kernel : kernels) {
    const std::string stem = casefile::plainName(kernel.name);
    for (auto& [subject, remarks] : kernel.cases) {
      subject.name = stem;
      for (int number = 2; !taken.insert(subject.name).second; ++number)
        subject.name = fmt::format("{}-{}", stem, number);
      writeCase(subject, folder.path(), fmt::format("{}", fmt::join(remarks, "\n")));
    }
  }
  return taken.size() - 1;
}

std::string kernelLines(const std::vector<SeenKernel>& kernels) {
  std::vector<std::string> leftOut;
  std::set<std::string> inPart;
  for (const SeenKernel& kernel : kernels) {
    const std::string shown = firstLine(kernel.name, 80);
    for (const std::string& why : kernel.obstacles) {
      if (kernel.cases.empty()) leftOut.push_back(fmt::format("  left out   {}: {}\n", shown, why));
      if (!kernel.cases.empty())
        inPart.insert(fmt::format("  in part    {}: a launch is left out: {}\n", shown, why));
    }
    for (const KeptCase& kept : kernel.cases) {
      for (const std::string& remark : kept.remarks)
        inPart.insert(fmt::format("  in part    {}: {}\n", shown, remark));
    }
  }
  std::vector lines = leftOut;
  lines.insert(lines.end(), inPart.begin(), inPart.end());
  std::string all = fmt::format("{}", fmt::join(lines, ""));
  if (lines.size() <= kMostListedKernels) return all;
  logPrivately(all);
  return fmt::format("{}  and {} more, in {}\n",
                     fmt::join(lines.begin(), lines.begin() + kMostListedKernels, ""),
                     lines.size() - kMostListedKernels, kPrivateLogFile);
}

}  // namespace
}  // namespace capture

int captureCommand(const CaptureOptions& options) {
  using namespace capture;
  if (options.command.empty())
    throw std::runtime_error(
        "give the program to capture after --, as in `clgate capture --out cases -- ./app`");
  if (options.name != casefile::plainName(options.name) && !options.name.empty())
    throw std::runtime_error("--name takes up to 100 letters, digits, _ and -");
  CaseFolder folder(options.out, options.name.empty() ? applicationName(options.command) : options.name);
  const ApplicationRun run = runApplication(options, folder);
  // Standard output is the application's.
  std::cerr << fmt::format("clgate: {}\n", endingSentence(options.command, run.status));
  if (run.status != 0 && !run.wasStopped && !options.hasOwnCache)
    std::cerr
        << "clgate: it ran with an empty XDG_CACHE_HOME; if it needs files from there, give --own-cache\n";
  if (watch::only(watch::Seen::launch, run.sightings).empty())
    throw std::runtime_error(
        "the program launched no kernel, so there is no case; `clgate doctor -- COMMAND` says why");

  placePrivateLog(folder.scratch() / kPrivateLogFile);
  const Seconds limit(options.caseTimeout);
  auto kernels = replayDrafts(run.sightings, folder, {options.launches, limit});
  const auto kept =
      std::ranges::count_if(kernels, [](const SeenKernel& kernel) { return !kernel.cases.empty(); });
  std::string summary =
      fmt::format("{} seen, {} kept\n{}", counted(kernels.size(), "kernel"), kept, kernelLines(kernels));
  std::optional<casefile::KernelCase> commandCase;
  try {
    if (!options.leavesCommandOut)
      commandCase = commandCaseOf({options.command, run, options.hasOwnCache}, folder, limit);
  } catch (const std::runtime_error& obstacle) {
    summary += fmt::format("  left out   the command itself: {}\n", obstacle.what());
  }
  std::cerr << printable(summary);
  if (kept == 0 && !commandCase) throw std::runtime_error("no launch could be kept, so there is no case");

  folder.removeCases();
  const size_t cases = writeKernelCases(kernels, folder);
  if (commandCase)
    writeCase(*commandCase, folder.path(),
              "Each run of the gate runs this command. Remove the file if it should not.");
  const bool hasObstacles =
      summary.find("left out") != std::string::npos || summary.find(kPrivateLogFile) != std::string::npos;
  if (hasObstacles && isThere(folder.scratch() / kPrivateLogFile))
    fs::rename(folder.scratch() / kPrivateLogFile, folder.path() / kPrivateLogFile);
  const uint64_t bytes = folder.complete();
  std::cerr << printable(
      fmt::format("Wrote {}{} into {} ({:.1f} MB; the limits were {} of each kernel and {} MB).\nNext: "
                  "clgate run --cases {} --record --out before\n",
                  counted(cases, "kernel case"), commandCase ? " and the command" : "",
                  folder.finalPath().string(), static_cast<double>(bytes) / (1 << 20),
                  options.launches == 1 ? "1 launch" : fmt::format("{} launches", options.launches),
                  options.megabytes, repro::shellWord(options.out)));
  return 0;
}

}  // namespace clgate
