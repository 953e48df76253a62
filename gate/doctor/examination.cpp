#include "gate/doctor/examination.hpp"

#include <fmt/format.h>

#include "core/records/probe_protocol.hpp"
#include "gate/doctor/coexistence.hpp"
#include "gate/doctor/gpus.hpp"
#include "gate/doctor/system.hpp"
#include "gate/doctor/unlisted_gpus.hpp"

namespace clgate::doctor {
namespace {

// The time limit for a loader that is expected to hang.
constexpr Seconds kLimitOfExpectedHang{3};

LoaderView loaderView(const Loader& loader, const Registry& registry, Prober prober, Depth depth) {
  if (loader.kind == LoaderKind::none) return {};
  const bool hasEmptyFile = std::ranges::count(registry.registrations, "", &Registration::library) > 0;
  if (hasEmptyFile && loader.kind == LoaderKind::khronos)
    prober.limit = std::min(prober.limit, kLimitOfExpectedHang);
  return viewThroughLoader(prober, depth);
}

void dropRepeats(std::vector<IsolatedDriver>& isolatedDrivers, const Loader& loader) {
  std::vector<IsolatedDriver> kept;
  for (IsolatedDriver& isolated : isolatedDrivers) {
    const Driver& driver = isolated.driver;
    const auto first = std::ranges::find_if(kept, [&](const IsolatedDriver& other) {
      return !driver.path.empty() && other.driver.path == driver.path;
    });
    if (first == kept.end()) {
      kept.push_back(std::move(isolated));
    } else if (loader.kind == LoaderKind::ocl_icd) {
      first->driver.findings.push_back(diagnosed(
          Severity::warning, Link::vendor_file,
          fmt::format("{} and {} name the same library", first->driver.source, driver.source),
          {{driver.path, "applications see each of its devices twice", "remove one of the two files"}},
          driver.library));
    }
  }
  isolatedDrivers = std::move(kept);
}

// Adds the platforms that the loader lists and no registered driver offers, such as that of a libOpenCL.so.1
// which is itself a driver.
void addUnregistered(std::vector<IsolatedDriver>& isolatedDrivers, const SharedInputs& shared) {
  const auto& listed = shared.view.get().listing.platforms;
  IsolatedDriver unregistered{.driver = {.source = shared.loader.path, .platforms = listed},
                              .listing = {probe_protocol::kLoader, probe_protocol::kList}};
  // The others stay without their devices, so that each platform keeps its place.
  for (Platform& platform : unregistered.driver.platforms) {
    const auto offersIt = [&](const IsolatedDriver& isolated) {
      return std::ranges::any_of(isolated.driver.platforms,
                                 [&](const Platform& own) { return own.isSameAs(platform); });
    };
    if (std::ranges::any_of(isolatedDrivers, offersIt)) platform = {};
  }
  if (deviceCount(unregistered.driver.platforms) > 0) isolatedDrivers.push_back(std::move(unregistered));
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

// Warns of trouble that explains no broken link now, as it may break one later.
void addWarnings(Examination& examination, const SharedInputs& shared) {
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
    warn(Link::folder, shared.folders.troublesOf(identityOf(driver)));
  }
  warn(Link::context, shared.computeModes.get());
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
  const SharedInputs shared{
      prober, loader, folders,
      std::async(std::launch::async, [&] { return loaderView(loader, registry, prober, depth); }),
      std::async(std::launch::async,
                 [&] { return depth == Depth::launch ? restrictiveComputeModes(prober) : Clues{}; })};

  auto isolatedDrivers = sideBySide(registry.registrations, [&](const Registration& registration) {
    return listAlone(registration, shared);
  });
  dropRepeats(isolatedDrivers, loader);
  addUnregistered(isolatedDrivers, shared);
  isolatedDrivers = sideBySide(isolatedDrivers, [&](IsolatedDriver isolated) {
    walkDevices(isolated, shared);
    return isolated;
  });

  Examination examination{.loader = loader, .findings = checkLoader(loader)};
  auto& findings = examination.findings;
  if (isolatedDrivers.empty()) findings.push_back(noDriver(registry));
  checkCoexistence(isolatedDrivers, shared, findings);
  for (IsolatedDriver& isolated : isolatedDrivers) {
    findings.insert(findings.end(), isolated.driver.findings.begin(), isolated.driver.findings.end());
    examination.drivers.push_back(std::move(isolated.driver));
  }
  std::ranges::move(unlistedGpus(examination.drivers, registry), std::back_inserter(findings));
  addWarnings(examination, shared);
  requireADevice(examination);
  std::ranges::stable_sort(findings, {}, &Diagnosis::severity);
  return examination;
}

}  // namespace clgate::doctor
