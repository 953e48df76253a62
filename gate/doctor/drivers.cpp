#include "gate/doctor/drivers.hpp"

#include <fmt/format.h>

#include "core/records/probe_protocol.hpp"
#include "core/system/text.hpp"
#include "gate/doctor/gpus.hpp"
#include "gate/doctor/linker_trace.hpp"
#include "gate/doctor/system.hpp"

namespace clgate::doctor {
namespace {

using probe_protocol::kList;

constexpr size_t kShownLogLines = 4;
constexpr int kDeviceNotAvailable = -2;
constexpr int kInvalidDevice = -33;
constexpr const char* kAskTheVendor =
    "reinstall the driver; if that does not help, send this output to its vendor";

std::string symptom(const Break& broken) { return broken.died ? "the driver " + broken.what : broken.what; }

Diagnosis unloadable(const Driver& driver, const Probed& probed) {
  const Break& broken = *probed.broken;
  const auto verdict = [&](const std::string& title, Clues clues) {
    append(clues, driverOutput(probed.output));
    return diagnosed(Severity::broken, Link::library, title, clues, driver.library);
  };
  if (broken.died || !driver.path.empty()) {
    return verdict(
        fmt::format("{}, which {} names: {}", shortName(driver), driver.source, broken.what),
        {{.step = "name a working driver's library in " + driver.source + ", or remove the entry"}});
  }
  const Clue said{"the dynamic linker says: " + broken.what};
  const std::string culprit = broken.what.substr(0, broken.what.find(": "));
  const bool isAbsent = contains(broken.what, "No such file");
  if (isAbsent && culprit == driver.library) {
    return verdict(fmt::format("{} names {}, which is missing", driver.source, driver.library),
                   {said,
                    {"", "the driver was removed, or its folder is unknown to the dynamic linker",
                     "install the driver and run ldconfig, or name it by its full path; if it is gone for "
                     "good, remove the entry"},
                    {.step = containerAdvice(shortName(driver))}});
  }
  Clue cause{"", "it is damaged, or was built for other versions of its libraries",
             "reinstall the driver and the packages that it depends on"};
  if (isAbsent)
    cause = {"", "a package that the driver depends on is not installed",
             "install " + culprit + ", and run ldconfig"};
  return verdict(fmt::format("{} does not load: {}", shortName(driver), broken.what),
                 {{driver.source + " names it"}, cause, {.step = isAbsent ? containerAdvice(culprit) : ""}});
}

// The visibility variables without which the driver does list a device. No context is made on that device.
Clues confirmedHiding(const IsolatedDriver& isolated, const Prober& prober) {
  std::vector<std::string> limits;
  for (const Vendor& vendor : vendors()) {
    for (const auto& limit : vendor.visibilityVariables) limits.push_back(limit.name);
  }
  Clues clues;
  for (const std::string& limit : limits) {
    if (!variable(limit)) continue;
    Prober unlimited = prober;
    unlimited.without.insert(limit);
    const size_t shown = deviceCount(unlimited.run(isolated.listing).platforms);
    if (shown == 0) continue;
    clues.push_back({assignment(limit) + " hides " + counted(shown, "device"), "",
                     "unset " + limit + ", or name a device in it"});
    clues.push_back({fmt::format("without {}, the driver lists {}", limit, counted(shown, "device"))});
  }
  return clues;
}

// Why this driver may list no device on a healthy machine. Null where it is not such a driver.
const char* usualIdleReason(const Driver& driver) {
  for (const Vendor& vendor : vendors()) {
    if (vendor.oftenIdle && containsAny(driver.library, vendor.oftenIdle->libraries))
      return vendor.oftenIdle->likelyReason;
  }
  return nullptr;
}

// A GPU driver is often installed on a machine without such a GPU, which is only a warning.
Diagnosis deviceless(const IsolatedDriver& isolated, const Probed& probed, const SharedInputs& shared) {
  const Driver& driver = isolated.driver;
  const bool hasPlatform = probed.broken ? probed.broken->link == Link::device : !probed.platforms.empty();
  Diagnosis found{.link = hasPlatform ? Link::device : Link::platform, .driver = driver.library};
  found.title = shortName(driver) + (hasPlatform ? " lists no device" : " offers no platform");
  if (probed.broken) found.title += ": " + symptom(*probed.broken);

  const Vendor* vendor = gpuVendorOf(driver.library);
  const Clues signs = vendor == nullptr ? Clues{} : signsOfGpus(*vendor);
  const char* idleReason = usualIdleReason(driver);
  const bool hung = probed.broken && probed.broken->what.starts_with("hung");
  Clues causes = hung ? Clues{} : confirmedHiding(isolated, shared.prober);
  // A container's /sys shows the host's GPUs.
  const bool lacksHardware =
      idleReason != nullptr || (vendor != nullptr && (inContainer() ? !hasOwnNodes(*vendor) : signs.empty()));
  const bool died = probed.broken && probed.broken->died;
  const bool mayBeIdle = lacksHardware && !died;
  const bool needsCompiler = vendor != nullptr && vendor->listsOnlyWithCompiler;
  const bool isWorthTracing = !hung && causes.empty() && (needsCompiler || !mayBeIdle);
  const Probed traced = isWorthTracing ? shared.prober.tracing().run(isolated.listing) : Probed{};
  if (causes.empty() && needsCompiler) causes = missingCompiler(*vendor, traced, shared.prober);
  if (causes.empty() && mayBeIdle) {
    found.severity = Severity::warning;
    causes = {{"",
               idleReason != nullptr ? idleReason : fmt::format("there is no GPU from {} here", vendor->name),
               "if no such GPU is meant to be used here, nothing needs doing"}};
    if (vendor != nullptr && inContainer()) {
      const Clues absent = whyUnreachable(*vendor, driver.path);
      causes.insert(causes.begin(), absent.begin(), absent.end());
    }
  } else if (causes.empty()) {
    if (vendor != nullptr) causes = whyUnreachable(*vendor, driver.path);
    append(causes, missingLibraries(traced, shared.prober));
    append(causes, shared.folders.troublesOf(identityOf(driver)));
    if (causes.empty() && !signs.empty() && !died)
      causes = {{"", "this release of the driver does not support that model",
                 "install a release that lists it as supported"},
                {.step = kAskTheVendor}};
  }
  explain(found, causes);
  note(found, signs);
  note(found, driverOutput(probed.output));
  if (found.next_steps.empty()) note(found, {{.step = kAskTheVendor}});
  return found;
}

Diagnosis brokenDevice(const Driver& driver, const Device& device, const Probed& traced,
                       const SharedInputs& shared) {
  const Break& broken = *traced.broken;
  Diagnosis found{.link = broken.link,
                  .title = symptom(broken),
                  .driver = driver.library,
                  .devices = {labelOf(driver, device)}};
  const bool isRefused = broken.link == Link::context || broken.link == Link::queue;
  const bool isBusy = isRefused && (broken.code == kDeviceNotAvailable || broken.code == kInvalidDevice);
  const Vendor* vendor = gpuVendorOf(driver.library);
  const bool hasModes = vendor != nullptr && vendor->computeModes;
  const Clues modes = isRefused && hasModes ? shared.computeModes.get() : Clues{};

  Clues causes = isBusy ? modes : Clues{};
  append(causes, missingLibraries(traced, shared.prober));
  append(causes, modes);
  append(causes, versionMismatch(driver.path));
  append(causes, shared.folders.troublesOf(identityOf(driver)));
  if (isBusy && modes.empty()) {
    causes.push_back({"", "another process holds the device in exclusive compute mode",
                      "look for such a process with the vendor's tool, and try again once it has ended"});
  }
  explain(found, causes);
  auto log = splitAt(trimmed(broken.log), '\n');
  log.resize(std::min(log.size(), kShownLogLines));
  for (const std::string& line : log)
    note(found, {{(broken.link == Link::compiler ? "build log: " : "") + firstLine(line)}});
  note(found, driverOutput(traced.output));
  if (found.next_steps.empty()) note(found, {{.step = kAskTheVendor}});
  return found;
}

// Where a library that lists `devices` in a C program does not, once the system's libstdc++ is loaded.
std::optional<Diagnosis> checkBesideCxxRuntime(const std::string& library, const Loader& loader,
                                               const Prober& prober, size_t devices) {
  const Steps inC = joined({loader.open(library), {kList}});
  const Probed beside = prober.run(joined({{probe_protocol::kOpen, probe_protocol::kCxxRuntime}, inC}));
  if (beside.opened.empty() || (!beside.broken && deviceCount(beside.platforms) >= devices))
    return std::nullopt;

  Clues clues{{"the system's C++ runtime is " + beside.opened.front()},
              {"beside it, the driver lists fewer devices"}};
  if (beside.broken) {
    const bool byLinker = beside.broken->link == Link::library && !beside.broken->died;
    clues.back().observed =
        (byLinker ? "the dynamic linker says: " : "beside it: ") + symptom(*beside.broken);
  }
  append(clues, driverOutput(beside.output));
  clues.push_back({"",
                   "the driver brings a newer libstdc++ of its own, so clinfo lists it and C++ applications "
                   "silently do not",
                   "upgrade the system's libstdc++, or start applications with the driver's libstdc++.so.6 "
                   "in LD_PRELOAD"});
  return diagnosed(
      Severity::broken, Link::cxx_runtime,
      fs::path(library).filename().string() + " loads in C programs, but not beside the system's libstdc++",
      clues, library);
}

}  // namespace

const Probed* LoaderView::walkOf(const Platform& platform, size_t device) const {
  const auto places = placesIn(listing.platforms);
  for (size_t i = 0; i < walks.size(); ++i) {
    if (listing.platforms[places[i].platform].isSameAs(platform) && places[i].device == device)
      return &walks[i];
  }
  return nullptr;
}

LoaderView viewThroughLoader(const Prober& prober, Depth depth) {
  const Steps listing{probe_protocol::kLoader, kList};
  LoaderView view{.listing = prober.run(listing)};
  view.walks = sideBySide(placesIn(view.listing.platforms), [&](Place place) {
    return depth == Depth::launch ? prober.run(joined({listing, walkTo(place)})) : Probed{};
  });
  return view;
}

IsolatedDriver listAlone(const Registration& registration, const SharedInputs& shared) {
  IsolatedDriver isolated{.driver = {.source = registration.source, .library = registration.library}};
  Driver& driver = isolated.driver;
  if (registration.flaw) driver.findings.push_back(*registration.flaw);
  isolated.spoilsListing = registration.library.empty() && shared.loader.kind != LoaderKind::ocl_icd;
  if (!registration.isFollowed()) return isolated;

  isolated.listing = joined({shared.loader.open(driver.library), {kList}});
  const Probed probed = shared.prober.run(isolated.listing);
  if (probed.opened.size() > (shared.loader.kind == LoaderKind::none ? 0U : 1U))
    driver.path = probed.opened.back();
  driver.platforms = probed.platforms;
  isolated.spoilsListing = probed.broken && (probed.broken->died || probed.broken->link == Link::device);
  const size_t devices = deviceCount(driver.platforms);
  if (probed.broken && probed.broken->link <= Link::library) {
    driver.findings.push_back(unloadable(driver, probed));
  } else if (devices == 0) {
    driver.findings.push_back(deviceless(isolated, probed, shared));
  } else if (probed.loadedCxxRuntime) {
    if (auto found = checkBesideCxxRuntime(driver.library, shared.loader, shared.prober, devices))
      driver.findings.push_back(*found);
  }
  return isolated;
}

void walkDevices(IsolatedDriver& isolated, const SharedInputs& shared) {
  Driver& driver = isolated.driver;
  const LoaderView& view = shared.view.get();
  std::vector<Place> doubtful;
  for (const Place place : placesIn(driver.platforms)) {
    const Probed* walk = view.walkOf(driver.platforms[place.platform], place.device);
    driver.platforms[place.platform].devices[place.device].works = walk != nullptr && !walk->broken;
    if (walk == nullptr || walk->broken) doubtful.push_back(place);
  }
  const Prober tracing = shared.prober.tracing();
  const auto alone = sideBySide(doubtful, [&](Place place) {
    return tracing.run(joined({isolated.listing, walkTo(place)}));
  });
  for (size_t i = 0; i < doubtful.size(); ++i) {
    const Platform& platform = driver.platforms[doubtful[i].platform];
    const Device& device = platform.devices[doubtful[i].device];
    const Probed* together = view.walkOf(platform, doubtful[i].device);
    if (alone[i].broken) {
      Diagnosis found = brokenDevice(driver, device, alone[i], shared);
      const auto same = std::ranges::find(driver.findings, found.title, &Diagnosis::title);
      if (same == driver.findings.end()) {
        driver.findings.push_back(std::move(found));
      } else {
        same->devices.push_back(labelOf(driver, device));
      }
    } else if (together == nullptr) {
      isolated.unlisted.push_back(doubtful[i]);
    } else {
      isolated.failingTogether.emplace_back(doubtful[i], *together->broken);
    }
  }
}

std::string identityOf(const Driver& driver) {
  std::string identity = shortName(driver);
  for (const Platform& platform : driver.platforms) identity += " " + platform.name + " " + platform.version;
  return identity;
}

std::string labelOf(const Driver& driver, const Device& device) {
  const bool needsPlace = deviceCount(driver.platforms) > 1 && !device.pciAddress.empty();
  return needsPlace ? fmt::format("{} [{}]", device.name, device.pciAddress) : device.name;
}

std::string shortName(const Driver& driver) {
  const std::string file = fs::path(driver.library.empty() ? driver.source : driver.library).filename();
  return file.empty() ? driver.library : file;
}

}  // namespace clgate::doctor
