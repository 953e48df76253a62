#include "gate/doctor/examination.hpp"

#include <fmt/format.h>

#include "core/records/probe_protocol.hpp"
#include "gate/doctor/coexistence.hpp"
#include "gate/doctor/gpus.hpp"
#include "gate/doctor/system.hpp"
#include "gate/doctor/unlisted_gpus.hpp"

namespace clgate::doctor {
namespace {

// For a loader that is expected to hang.
constexpr Seconds kForegoneLimit{3};

LoaderView loaderView(const Loader& loader, const Registry& registry, Prober prober, Depth depth) {
  if (loader.kind == LoaderKind::none) return {};
  const bool hasEmptyFile = std::ranges::count(registry.registrations, "", &Registration::library) > 0;
  if (hasEmptyFile && loader.kind == LoaderKind::khronos)
    prober.limit = std::min(prober.limit, kForegoneLimit);
  return viewThroughLoader(prober, depth);
}

void dropRepeats(std::vector<Patient>& patients, const Loader& loader) {
  std::vector<Patient> kept;
  for (Patient& patient : patients) {
    const Driver& driver = patient.driver;
    const auto first = std::ranges::find_if(
        kept, [&](const Patient& other) { return !driver.path.empty() && other.driver.path == driver.path; });
    if (first == kept.end()) {
      kept.push_back(std::move(patient));
    } else if (loader.kind == LoaderKind::ocl_icd) {
      first->driver.findings.push_back(diagnosed(
          Severity::warning, Link::vendor_file,
          fmt::format("{} and {} name the same library", first->driver.source, driver.source),
          {{driver.path, "applications see each of its devices twice", "remove one of the two files"}},
          driver.library));
    }
  }
  patients = std::move(kept);
}

// Such as the platform of a libOpenCL.so.1 that is itself a driver.
void admitUnregistered(std::vector<Patient>& patients, const Clinic& clinic) {
  const auto& listed = clinic.view.get().listing.platforms;
  Patient unregistered{.driver = {.source = clinic.loader.path, .platforms = listed},
                       .listing = {probe_protocol::kLoader, probe_protocol::kList}};
  // The others stay without their devices, so that each platform keeps its place.
  for (Platform& platform : unregistered.driver.platforms) {
    const auto offersIt = [&](const Patient& patient) {
      return std::ranges::any_of(patient.driver.platforms,
                                 [&](const Platform& own) { return own.isSameAs(platform); });
    };
    if (std::ranges::any_of(patients, offersIt)) platform = {};
  }
  if (deviceCount(unregistered.driver.platforms) > 0) patients.push_back(std::move(unregistered));
}

Diagnosis noDriver(const Registry& registry) {
  Clues clues = registry.doubts;
  clues.push_back({"", "no OpenCL driver is installed, or its vendor file is missing",
                   "install the device's OpenCL driver, and name its library in a .icd file in that folder"});
  if (inContainer())
    clues.push_back({.step = "this is a container: container tools pass in a GPU's libraries, but the vendor "
                             "file must be in the image"});
  return diagnosed(Severity::broken, Link::vendor_file, "no vendor file in " + inQuotes(registry.folder),
                   clues);
}

// What explains no broken link now may break one later.
void addWarnings(Examination& examination, const Clinic& clinic) {
  const auto warn = [&](Link link, const Clues& clues) {
    for (const Clue& clue : clues) {
      const auto mentions = [&](const Diagnosis& found) {
        return contains(found.title, clue.observed) || std::ranges::count(found.observed, clue.observed) > 0;
      };
      if (std::ranges::none_of(examination.findings, mentions))
        examination.findings.push_back(
            diagnosed(Severity::warning, link, clue.observed, {{"", clue.likely, clue.step}}));
    }
  };
  for (const Driver& driver : examination.drivers) {
    warn(Link::library, versionMismatch(driver.path));
    warn(Link::folder, clinic.folders.troublesOf(identityOf(driver)));
  }
  warn(Link::context, clinic.computeModes.get());
}

// A machine on which nothing runs is never healthy, however harmless each driver's lack of a device.
void requireADevice(Examination& examination) {
  const auto hasDevice = [](const Driver& driver) { return deviceCount(driver.platforms) > 0; };
  auto& findings = examination.findings;
  if (std::ranges::any_of(examination.drivers, hasDevice) ||
      std::ranges::count(findings, Severity::broken, &Diagnosis::severity) > 0)
    return;
  for (Diagnosis& found : findings) {
    if (found.link == Link::platform || found.link == Link::device) found.severity = Severity::broken;
  }
}

}  // namespace

Examination examine(Seconds limit, Depth depth) {
  const Folders folders;
  Prober prober{.limit = limit, .changes = folders.environment()};
  const Loader loader = findLoader(prober);
  const Registry registry = readRegistry(loader);
  // The loader knows nothing of a prepared tree.
  if (variable("CLGATE_SYSTEM_ROOT") && registry.folder == loader.usualFolder)
    prober.changes["OCL_ICD_VENDORS"] = registry.folder / "";
  const Clinic clinic{
      prober, loader, folders,
      std::async(std::launch::async, [&] { return loaderView(loader, registry, prober, depth); }),
      std::async(std::launch::async,
                 [&] { return depth == Depth::launch ? restrictiveComputeModes(prober) : Clues{}; })};

  auto patients = sideBySide(registry.registrations, [&](const Registration& registration) {
    return listAlone(registration, clinic);
  });
  dropRepeats(patients, loader);
  admitUnregistered(patients, clinic);
  patients = sideBySide(patients, [&](Patient patient) {
    walkDevices(patient, clinic);
    return patient;
  });

  Examination examination{.loader = loader, .findings = checkLoader(loader)};
  auto& findings = examination.findings;
  if (patients.empty()) findings.push_back(noDriver(registry));
  checkCoexistence(patients, clinic, findings);
  for (Patient& patient : patients) {
    findings.insert(findings.end(), patient.driver.findings.begin(), patient.driver.findings.end());
    examination.drivers.push_back(std::move(patient.driver));
  }
  std::ranges::move(unlistedGpus(examination.drivers, registry), std::back_inserter(findings));
  addWarnings(examination, clinic);
  requireADevice(examination);
  std::ranges::stable_sort(findings, {}, &Diagnosis::severity);
  return examination;
}

}  // namespace clgate::doctor
