#include "gate/doctor/probe.hpp"

#include <nlohmann/json.hpp>

#include "core/records/probe_protocol.hpp"
#include "gate/supervise/interrupt.hpp"

namespace clgate::doctor {
namespace {

Platform platformFrom(const Json& json) {
  Platform platform{.name = json.at("name"), .version = json.at("version")};
  for (const Json& device : json.at("devices")) {
    platform.devices.push_back({.name = device.at("name"),
                                .driverVersion = device.at("driver_version"),
                                .isCpu = device.at("is_cpu"),
                                .vendorId = device.at("vendor_id"),
                                .pciAddress = device.at("pci_address")});
  }
  return platform;
}

void stopIfInterrupted() {
  if (wasInterrupted()) throw std::runtime_error("the doctor was interrupted");
}

}  // namespace

size_t deviceCount(const std::vector<Platform>& platforms) { return placesIn(platforms).size(); }

std::vector<Place> placesIn(const std::vector<Platform>& platforms) {
  std::vector<Place> places;
  for (size_t platform = 0; platform < platforms.size(); ++platform) {
    for (size_t device = 0; device < platforms[platform].devices.size(); ++device)
      places.push_back({platform, device});
  }
  return places;
}

Steps joined(std::initializer_list<Steps> parts) {
  Steps steps;
  for (const Steps& part : parts) steps.insert(steps.end(), part.begin(), part.end());
  return steps;
}

Steps walkTo(Place place) {
  return {probe_protocol::kWalk, std::to_string(place.platform), std::to_string(place.device)};
}

Probed Prober::run(const Steps& steps, int tries) const {
  SuiteProcess child(steps, changes, DoctorProgram{besideClgate(probe_protocol::kProgram), without});
  Probed probed;
  Link reached = Link::loader;
  bool done = false;
  while (const auto message = child.receive(limit)) {
    if (message->contains("link")) reached = fromName<Link>(message->at("link").get<std::string>());
    if (message->contains("opened")) probed.opened.push_back(message->at("opened"));
    if (message->contains("platforms")) {
      for (const Json& platform : message->at("platforms"))
        probed.platforms.push_back(platformFrom(platform));
      probed.loadedCxxRuntime = message->at("cxx_runtime");
    }
    if (message->contains("failure")) {
      probed.broken = Break{.link = reached,
                            .what = message->at("failure"),
                            .code = message->at("code"),
                            .log = message->at("log")};
    }
    done = done || message->contains("done");
  }
  stopIfInterrupted();
  if (!done && child.ending().wasKilledFromOutside) {
    if (tries == 1) throw KilledFromOutside(child.ending());
    return run(steps, tries - 1);
  }
  if (!done && !probed.broken)
    probed.broken = Break{.link = reached, .what = child.ending().describe(), .died = true};
  probed.output = child.ending().output;
  return probed;
}

Prober Prober::tracing() const {
  Prober traced = *this;
  traced.changes["LD_DEBUG"] = "files,libs";
  traced.without.insert("LD_DEBUG_OUTPUT");
  return traced;
}

std::string Prober::outputOf(const std::string& program, const std::vector<std::string>& arguments) const
    try {
  SuiteProcess child(arguments, changes, DoctorProgram{program, without});
  while (child.receive(limit)) {
  }
  stopIfInterrupted();
  return child.ending().exitedWithZero ? child.ending().output : "";
} catch (const std::system_error&) {
  return "";
}

}  // namespace clgate::doctor
