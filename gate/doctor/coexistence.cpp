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
  const IsolatedDriver* first;
  const IsolatedDriver* second;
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

std::vector<const IsolatedDriver*> loadable(const std::vector<IsolatedDriver>& isolatedDrivers) {
  std::vector<const IsolatedDriver*> found;
  for (const IsolatedDriver& isolated : isolatedDrivers) {
    if (!isolated.driver.path.empty() && !isolated.driver.platforms.empty()) found.push_back(&isolated);
  }
  return found;
}

// Lists every two drivers in one process, in both orders. With `victim`, only that one after each other.
std::vector<Conflict> conflictsAmong(const std::vector<const IsolatedDriver*>& drivers, const Prober& prober,
                                     const IsolatedDriver* victim = nullptr) {
  std::vector<Pair> pairs;
  for (const IsolatedDriver* first : drivers) {
    for (const IsolatedDriver* second : drivers) {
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

Diagnosis failedListing(const std::vector<const IsolatedDriver*>& drivers, const SharedInputs& shared) {
  const Probed& listing = shared.view.get().listing;
  const auto conflicts = conflictsAmong(drivers, shared.prober);
  Clues clues = loaderSuspects(shared.loader);
  Diagnosis found{.link = Link::loader,
                  .title = "the loader cannot list the platforms: " + listing.broken->what};
  if (!conflicts.empty() || (drivers.size() > 1 && clues.empty())) {
    std::vector<std::string> names;
    for (const IsolatedDriver* isolated : drivers) names.push_back(shortName(isolated->driver));
    if (!conflicts.empty())
      names = {shortName(conflicts[0].pair.first->driver), shortName(conflicts[0].pair.second->driver)};
    found.link = Link::coexistence;
    found.title = fmt::format("{} list their devices alone, but not together: {}", fmt::join(names, " and "),
                              listing.broken->what);
    for (const Conflict& conflict : conflicts) clues.push_back(conflict.clue());
    clues.push_back({.step = kKeepApart});
  } else {
    clues.push_back({.step = "reinstall the loader, " + shared.loader.path});
  }
  note(found, clues);
  note(found, driverOutput(listing.output));
  return found;
}

Diagnosis failsOnlyThroughLoader(const IsolatedDriver& isolated,
                                 const std::vector<const IsolatedDriver*>& drivers,
                                 const SharedInputs& shared) {
  const Driver& driver = isolated.driver;
  Diagnosis found{
      .link = Link::loader, .title = shortName(driver) + " works alone, but ", .driver = driver.library};
  const auto nameAt = [&](Place place) {
    return driver.platforms[place.platform].devices[place.device].name;
  };
  for (const Place place : isolated.unlisted) found.devices.push_back(nameAt(place));
  for (const auto& failing : isolated.failingTogether) found.devices.push_back(nameAt(failing.first));
  found.title += isolated.failingTogether.empty()
                     ? "the loader does not list it"
                     : "not through the loader: " + isolated.failingTogether[0].second.what;

  Clues clues;
  for (const Conflict& conflict : conflictsAmong(drivers, shared.prober, &isolated))
    clues.push_back(conflict.clue());
  if (clues.empty() && !isolated.failingTogether.empty() && drivers.size() > 1)
    clues.push_back({counted(drivers.size(), "driver") + " share the process",
                     "they conflict, or the fault comes and goes", kKeepApart});
  if (!clues.empty()) found.link = Link::coexistence;
  append(clues, loaderSuspects(shared.loader));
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

void checkCoexistence(std::vector<IsolatedDriver>& isolatedDrivers, const SharedInputs& shared,
                      std::vector<Diagnosis>& machine) {
  if (shared.loader.kind == LoaderKind::none) return;
  const auto drivers = loadable(isolatedDrivers);
  if (const auto& broken = shared.view.get().listing.broken) {
    const auto spoiler = std::ranges::find_if(isolatedDrivers, &IsolatedDriver::spoilsListing);
    if (spoiler == isolatedDrivers.end()) {
      machine.push_back(failedListing(drivers, shared));
    } else {
      note(spoiler->driver.findings.back(), {{"the loader's list of all drivers fails: " + broken->what}});
    }
    return;
  }
  for (IsolatedDriver& isolated : isolatedDrivers) {
    if (!isolated.unlisted.empty() || !isolated.failingTogether.empty())
      isolated.driver.findings.push_back(failsOnlyThroughLoader(isolated, drivers, shared));
  }
}

}  // namespace clgate::doctor
