#include "gate/doctor/program.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/system/scratch_folder.hpp"
#include "gate/doctor/system.hpp"

namespace clgate::doctor {
namespace {

using watch::Seen;
using Sightings = std::vector<watch::Sighting>;

std::vector<ProgramDevice> devicesIn(const Sightings& sightings) {
  std::vector<ProgramDevice> devices;
  for (const watch::Sighting& sighting : sightings) {
    if (sighting.device.name.empty()) continue;
    auto known = std::ranges::find(devices, sighting.device, &ProgramDevice::device);
    if (known == devices.end()) known = devices.insert(known, {sighting.device});
    known->hasContext |= sighting.what == Seen::context;
    known->hasLaunches |= sighting.what == Seen::launch;
  }
  return devices;
}

Diagnosis whyNoDevice(const ProgramExamination& examination, const Sightings& sightings) {
  const auto broken = [](Link link, const std::string& title, const std::string& step) {
    return diagnosed(Severity::broken, link, title, {{.step = step}});
  };
  const ProgramTrace& trace = examination.trace;
  const std::string seeDoctor = "run `clgate doctor` in the program's environment";
  const std::string checkSettings = "check the program's own settings, and what it prints";
  if (const auto refusals = only(Seen::no_context, sightings); !refusals.empty())
    return broken(Link::context, "the program gets no context: " + refusals[0].text, seeDoctor);
  if (!examination.devices.empty())
    return broken(Link::device, "the program sees devices, and uses none", checkSettings);
  if (const auto asked = only(Seen::no_such_type, sightings); !asked.empty()) {
    if (asked[0].text == "any") return broken(Link::device, "no driver has a device", seeDoctor);
    return broken(
        Link::device,
        fmt::format("the program asks for a device of the type {}, and there is none", asked[0].text),
        "have it ask for another type, or see with `clgate doctor` why that device is missing");
  }
  if (trace.loaders.empty() && trace.hasLookedForLoader)
    return broken(Link::loader, "the program looks for an OpenCL loader, and finds none", seeDoctor);
  if (trace.loaders.empty())
    return broken(Link::loader, "the program never loads an OpenCL loader", checkSettings);
  if (trace.drivers.empty()) {
    return broken(Link::vendor_file,
                  "the loader opens no driver: it finds no vendor file, or the program never calls it",
                  seeDoctor);
  }
  const bool hasPlatform = !only(Seen::loader, sightings).empty();
  return hasPlatform
             ? broken(Link::device, "the program is given no device", checkSettings + "; " + seeDoctor)
             : broken(Link::platform, "no driver offers the program a platform", seeDoctor);
}

}  // namespace

ProgramExamination examineProgram(const std::vector<std::string>& command, std::optional<Seconds> limit) {
  const ScratchFolder scratch("clgate-doctor-");
  const capture::ApplicationRun run = capture::runWatched(
      {.command = command,
       .changes = {{"LD_DEBUG", "files,libs"}, {"LD_DEBUG_OUTPUT", scratch.path() / "linker"}},
       .descriptors = {{STDOUT_FILENO, STDERR_FILENO}}},
      scratch.path(), limit);
  ProgramExamination examination{capture::endingSentence(command, run.status),
                                 readProgramTrace(entriesOf(scratch.path(), "linker.*")),
                                 devicesIn(run.sightings)};
  const bool hasDevice = std::ranges::any_of(examination.devices, &ProgramDevice::hasContext);
  for (const TriedDriver& driver : examination.trace.drivers) {
    if (driver.error.empty()) continue;
    Diagnosis& found = examination.findings.emplace_back(
        diagnosed(hasDevice ? Severity::warning : Severity::broken, Link::library,
                  fmt::format("{} does not load in the program's process", driver.library),
                  {{"the dynamic linker says: " + driver.error}}, driver.library));
    note(found, driver.clues);
  }
  if (!hasDevice && (examination.findings.empty() || !examination.devices.empty() ||
                     !only(Seen::no_such_type, run.sightings).empty()))
    examination.findings.push_back(whyNoDevice(examination, run.sightings));
  return examination;
}

}  // namespace clgate::doctor
