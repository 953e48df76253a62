#include "gate/doctor/coexistence.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/system/text.hpp"
#include "gate/doctor/linker_trace.hpp"
#include "gate/doctor/system.hpp"

namespace clgate::doctor {
namespace {

constexpr const char* kKeepApart =
    "remove one of them, or give each application a folder with one vendor file in OCL_ICD_VENDORS";

struct Pair {
  const Patient* first;
  const Patient* second;
};

struct Conflict {
  Pair pair;
  std::string what;

  Clue clue() const {
    return {fmt::format("{}, loaded after {}: {}", shortName(pair.second->driver),
                        shortName(pair.first->driver), what),
            "each brings its own version of one library, such as LLVM or libstdc++", kKeepApart};
  }
};

std::vector<const Patient*> loadable(const std::vector<Patient>& patients) {
  std::vector<const Patient*> found;
  for (const Patient& patient : patients) {
    if (!patient.driver.path.empty() && !patient.driver.platforms.empty()) found.push_back(&patient);
  }
  return found;
}

// Lists every two drivers in one process, in both orders. With `victim`, only that one after each other.
std::vector<Conflict> conflictsAmong(const std::vector<const Patient*>& drivers, const Prober& prober,
                                     const Patient* victim = nullptr) {
  std::vector<Pair> pairs;
  for (const Patient* first : drivers) {
    for (const Patient* second : drivers) {
      if (first != second && (victim == nullptr || victim == second)) pairs.push_back({first, second});
    }
  }
  const auto results = sideBySide(pairs, [&](Pair pair) {
    return prober.run(joined({pair.first->listing, pair.second->listing}));
  });
  std::vector<Conflict> conflicts;
  for (size_t i = 0; i < pairs.size(); ++i) {
    const size_t alone =
        deviceCount(pairs[i].first->driver.platforms) + deviceCount(pairs[i].second->driver.platforms);
    if (results[i].broken) {
      conflicts.push_back({pairs[i], results[i].broken->what});
    } else if (deviceCount(results[i].platforms) < alone) {
      conflicts.push_back({pairs[i], "a device is missing"});
    }
  }
  return conflicts;
}

Clues loaderSuspects(const Loader& loader) {
  Clues clues;
  if (loader.setting("OPENCL_LAYERS"))
    clues.push_back({assignment("OPENCL_LAYERS"), "a layer is at fault", "try again without OPENCL_LAYERS"});
  const std::string folder = loader.setting("OCL_ICD_VENDORS").value_or("/");
  if (loader.kind == LoaderKind::khronos && !folder.empty() && !folder.ends_with('/')) {
    clues.push_back({assignment("OCL_ICD_VENDORS") + " does not end in a slash",
                     "some builds of this loader join the folder and the file's name without a slash",
                     "end OCL_ICD_VENDORS with a slash"});
  }
  return clues;
}

Diagnosis failedListing(const std::vector<const Patient*>& drivers, const Clinic& clinic) {
  const Probed& listing = clinic.view.get().listing;
  const auto conflicts = conflictsAmong(drivers, clinic.prober);
  Clues clues = loaderSuspects(clinic.loader);
  Diagnosis found{.link = Link::loader,
                  .title = "the loader cannot list the platforms: " + listing.broken->what};
  if (!conflicts.empty() || (drivers.size() > 1 && clues.empty())) {
    std::vector<std::string> names;
    for (const Patient* patient : drivers) names.push_back(shortName(patient->driver));
    if (!conflicts.empty())
      names = {shortName(conflicts[0].pair.first->driver), shortName(conflicts[0].pair.second->driver)};
    found.link = Link::coexistence;
    found.title = fmt::format("{} list their devices alone, but not together: {}", fmt::join(names, " and "),
                              listing.broken->what);
    for (const Conflict& conflict : conflicts) clues.push_back(conflict.clue());
    clues.push_back({.step = kKeepApart});
  } else {
    clues.push_back({.step = "reinstall the loader, " + clinic.loader.path});
  }
  note(found, clues);
  note(found, driverOutput(listing.output));
  return found;
}

Diagnosis lostInCompany(const Patient& patient, const std::vector<const Patient*>& drivers,
                        const Clinic& clinic) {
  const Driver& driver = patient.driver;
  Diagnosis found{
      .link = Link::loader, .title = shortName(driver) + " works alone, but ", .driver = driver.library};
  const auto nameAt = [&](Place place) {
    return driver.platforms[place.platform].devices[place.device].name;
  };
  for (const Place place : patient.unlisted) found.devices.push_back(nameAt(place));
  for (const auto& failing : patient.failingTogether) found.devices.push_back(nameAt(failing.first));
  found.title += patient.failingTogether.empty()
                     ? "the loader does not list it"
                     : "not through the loader: " + patient.failingTogether[0].second.what;

  Clues clues;
  for (const Conflict& conflict : conflictsAmong(drivers, clinic.prober, &patient))
    clues.push_back(conflict.clue());
  if (clues.empty() && !patient.failingTogether.empty() && drivers.size() > 1)
    clues.push_back({counted(drivers.size(), "driver") + " share the process",
                     "they conflict, or the fault comes and goes", kKeepApart});
  if (!clues.empty()) found.link = Link::coexistence;
  append(clues, loaderSuspects(clinic.loader));
  if (clues.empty()) {
    clues.push_back(
        {"", "the loader refuses something in the driver's ICD interface, or the fault comes and goes",
         "run again; then try another loader, with OCL_ICD_DEBUG=1 (ocl-icd) or OCL_ICD_ENABLE_TRACE=1 "
         "(Khronos)"});
  }
  explain(found, clues);
  return found;
}

}  // namespace

void checkCoexistence(std::vector<Patient>& patients, const Clinic& clinic, std::vector<Diagnosis>& machine) {
  if (clinic.loader.kind == LoaderKind::none) return;
  const auto drivers = loadable(patients);
  if (const auto& broken = clinic.view.get().listing.broken) {
    const auto spoiler = std::ranges::find_if(patients, &Patient::spoilsListing);
    if (spoiler == patients.end()) {
      machine.push_back(failedListing(drivers, clinic));
    } else {
      note(spoiler->driver.findings.back(), {{"the loader's list of all drivers fails: " + broken->what}});
    }
    return;
  }
  for (Patient& patient : patients) {
    if (!patient.unlisted.empty() || !patient.failingTogether.empty())
      patient.driver.findings.push_back(lostInCompany(patient, drivers, clinic));
  }
}

}  // namespace clgate::doctor
