#include "suites/user/command.hpp"

#include <fmt/format.h>
#include <sys/wait.h>

#include <csignal>
#include <iostream>

#include "core/casefile/output_pattern.hpp"
#include "core/functions/drivers.hpp"
#include "core/records/lack.hpp"
#include "core/records/sightings.hpp"
#include "core/records/user_cases.hpp"
#include "core/system/inspect.hpp"
#include "core/system/scratch_folder.hpp"
#include "fixtures/case/case.hpp"
#include "fixtures/device/listing.hpp"
#include "fixtures/journal/journal.hpp"
#include "fixtures/journal/observer.hpp"
#include "suites/user/keeper.hpp"
#include "suites/user/recording.hpp"
#include "suites/user/requirements.hpp"

namespace clgate::user {
namespace {

using watch::Seen;

constexpr const char* kCacheVariable = "XDG_CACHE_HOME";

// The supervisor points every cache's variable at one folder, which the run's other cases have filled.
Environment coldCaches(const fs::path& folder) {
  fs::create_directories(folder);
  Environment variables{{kCacheVariable, folder}};
  const auto shared = variable(kCacheVariable);
  for (const std::string& name : variableNames()) {
    if (variable(name) == shared && name.find("CACHE") != std::string::npos) variables[name] = folder;
  }
  return variables;
}

// The loader gets the device's driver alone, and the capture library hides that driver's other devices.
Environment bindingToDevice(const fs::path& folder) {
  const std::string driver = driverFileOf(device().platform);
  if (driver.empty()) notRun("a command can be bound only to a device whose driver an ICD loader has loaded");
  const auto devices = devicesOf(device().platform);
  Environment variables = watch::onlyDrivers({driver, watch::library()}, folder / "vendors");
  variables.merge(watch::environmentFor(folder));
  variables[watch::kPlatformVariable] = device().record.platform;
  variables[watch::kDeviceVariable] =
      std::to_string(std::ranges::find(devices, device().id) - devices.begin());
  // To sort platforms, ocl-icd would ask for devices in the program's name.
  variables["OCL_ICD_PLATFORM_SORT"] = "none";
  return variables;
}

// Gives a likeness of the command's folder below `root`, with links to all but what the command would write
// over. The folders above it are there too, for paths that start with "..".
fs::path mirrorOfFolder(const Command& command, const fs::path& root) {
  const fs::path folder = fs::weakly_canonical(command.folder / "");
  std::set<fs::path> written;
  for (const std::string& file : command.written) written.insert(folder / file);
  std::set<fs::path> parents;
  for (fs::path above : written.empty() ? std::set{folder / "file"} : written) {
    while (above.has_relative_path()) parents.insert(above = above.parent_path());
  }
  for (const fs::path& parent : parents) {
    fs::create_directories(root / parent.relative_path());
    for (const fs::path& entry : entriesOf(parent)) {
      if (!parents.contains(entry) && !written.contains(entry))
        fs::create_symlink(entry, root / entry.relative_path());
    }
  }
  return root / folder.relative_path();
}

class CommandRun {
 public:
  explicit CommandRun(const KernelCase& subject)
      : command_(*subject.command), label_("user/" + subject.name) {
    if (!hasFolder_ && !command_.isOptional) missProgram("the folder in which it runs is missing");
    const ScratchFolder scratch("command-", variable(kCacheVariable).value_or(fs::temp_directory_path()));
    Environment variables = bindingToDevice(scratch.path());
    variables.insert(command_.environment.begin(), command_.environment.end());
    variables.merge(coldCaches(scratch.path() / "cache"));
    for (const auto& [name, value] : command_.defaults)
      variables.emplace(name, variable(name).value_or(value));
    const bool isMirrored = !hasFolder_ || !command_.written.empty();
    const fs::path folder = isMirrored ? mirrorOfFolder(command_, scratch.path() / "root") : command_.folder;
    variables["PWD"] = folder;
    notify(&Observer::activityStarts, "the command");
    result_ = runKept({.command = command_.words, .changes = variables, .folder = folder});
    notify(&Observer::activityStarts, "");
    sightings_ = watch::readSightings(scratch.path());
    check();
  }

  const Bytes& output() const {
    if (result_.isCutShort) notRun(label_ + " prints too much to compare");
    return result_.output;
  }

 private:
  bool saw(Seen what) const { return std::ranges::count(sightings_, what, &watch::Sighting::what) > 0; }

  // The reason may hold a private path.
  [[noreturn]] void missProgram(const std::string& why) const {
    std::cerr << why << "\n";
    if (command_.isOptional) unsupported(kInstalledProgram);
    notRun(fmt::format("{}: its program cannot be started; see .private.log", label_));
  }

  void fail(const std::string& what, const std::string& detail = "") const {
    const std::string signature = fmt::format("{} {}", label_, what);
    journal::fail({.message = signature + detail + "; see .private.log", .signature = signature});
  }

  bool hasLaunched() const {
    return std::ranges::any_of(sightings_, [](const watch::Sighting& it) {
      return it.what == Seen::launch && it.device.platform == device().record.platform &&
             it.device.driverVersion == device().record.driver_version;
    });
  }

  std::string whyNoLaunch() const {
    const auto first = [&](Seen what) { return watch::only(what, sightings_).front().text; };
    if (saw(Seen::launch)) return ": it chooses another driver itself";
    if (saw(Seen::broken_driver)) {
      // It may name the application's own files.
      std::cerr << first(Seen::broken_driver) << "\n";
      return ": the driver does not load in its process";
    }
    if (saw(Seen::no_context)) return ": it gets no context: " + first(Seen::no_context);
    if (saw(Seen::context)) return ", although it makes a context";
    if (saw(Seen::listed)) return ": it sees the device, and does not use it";
    return sightings_.empty() ? ": it never calls OpenCL" : ": it is given no device";
  }

  void check() const {
    if (!result_.status) missProgram(result_.whyNotStarted);
    const int status = *result_.status;
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL)
      notRun(label_ + " was killed from outside; the host may be out of memory");
    // As a script does whose program or module is missing. A crash may be the driver's, as it is loaded.
    const bool hasCrashed = WIFSIGNALED(status) || WEXITSTATUS(status) > kExitNotFound;
    if (command_.isOptional && status != 0 && !hasCrashed && sightings_.empty())
      missProgram("it ends before it calls OpenCL");
    if (status != 0 && !hasCrashed && !hasFolder_) missProgram("it fails without the folder in which it ran");
    if (saw(Seen::no_such_type) && !saw(Seen::listed) && !saw(Seen::context))
      unsupported(fmt::format("the type that the command asks for, {}",
                              watch::only(Seen::no_such_type, sightings_)[0].text));
    if (!hasLaunched()) fail("launches no kernel on the device", whyNoLaunch());
    if (status != 0) return fail("ends with " + endingOf(status));
    if (command_.pattern.empty() || holdsMatch(result_.output, command_.pattern) ||
        holdsMatch(result_.errors, command_.pattern))
      return;
    if (result_.isCutShort) notRun(label_ + " prints too much to search");
    fail("does not print what expect_output asks for");
  }

  const Command& command_;
  const std::string label_;
  const bool hasFolder_ = fs::is_directory(command_.folder);
  CommandResult result_;
  std::vector<watch::Sighting> sightings_;
};

void compareWithRecording(const KernelCase& subject, const Recording& recording, const Bytes& output) {
  const Comparison comparison = recording.comparisonOf(0);
  const std::string label = fmt::format("user/{}: {}", subject.name, subject.arguments[0].name);
  if (recording.earlier().contains(0)) {
    Difference found = comparison.difference(output, loadRecorded(recording.earlier().at(0)));
    found.size.signature = label + kDiffersSignature;
    if (!found.text.empty()) return journal::fail(found.size, fmt::format("{}: {}", label, found.text));
  }
  if (!recording.lack().empty()) notRun(recording.lack());
  if (!Recording::isOn()) return;
  for (int i = 0; i < kRepeatsOfRecording; ++i) {
    const std::string found = comparison.difference(CommandRun(subject).output(), output).text;
    if (!journal::entries().failures.empty()) return;
    if (!found.empty())
      notRun(
          fmt::format("{} is not repeatable, so it is not recorded\non another run, {}\n"
                      "give expect_output a regular expression",
                      label, found));
  }
  recording.keep({{0, recording.store(output)}});
}

}  // namespace

void runCommandCase(const KernelCase& subject, const std::string& id) {
  const Recording recording(subject, id);
  requireFeatures(subject);
  // A card in exclusive mode gives a context to one process at a time.
  releaseShared();
  const CommandRun run(subject);
  if (!subject.arguments.empty() && journal::entries().failures.empty())
    compareWithRecording(subject, recording, run.output());
}

}  // namespace clgate::user
