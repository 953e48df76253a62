// Runs clgate-probe, so that a driver which crashes or hangs takes only a child with it.
#pragma once

#include <future>
#include <optional>
#include <string>
#include <vector>

#include "core/records/diagnosis.hpp"
#include "gate/supervise/suite_process.hpp"

namespace clgate::doctor {

struct Device {
  std::string name;
  std::string driverVersion;
  bool isCpu = false;
  unsigned vendorId = 0;
  std::string pciAddress;
  // Whether an application can build and run a kernel on it.
  bool works = false;
};

struct Platform {
  std::string name;
  std::string version;
  std::vector<Device> devices;

  bool isSameAs(const Platform& other) const { return name == other.name && version == other.version; }
};

size_t deviceCount(const std::vector<Platform>& platforms);

// A device, by its place in a list of platforms.
struct Place {
  size_t platform;
  size_t device;

  bool operator==(const Place&) const = default;
};

std::vector<Place> placesIn(const std::vector<Platform>& platforms);

// The Link at which a probe failed, and how.
struct Break {
  Link link = Link::loader;
  std::string what;
  int code = 0;
  std::string log;
  // By a crash or a hang.
  bool died = false;
};

// What one run of clgate-probe reported.
struct Probed {
  // The real path of each library that it opened, in order.
  std::vector<std::string> opened;
  std::vector<Platform> platforms;
  bool loadedCxxRuntime = false;
  std::optional<Break> broken;
  std::string output;
};

// See core/records/probe_protocol.hpp.
using Steps = std::vector<std::string>;

Steps joined(std::initializer_list<Steps> parts);
Steps walkTo(Place place);

// Runs clgate-probe with these settings.
struct Prober {
  // For each Link that the probe tries.
  Seconds limit;
  Environment changes;
  std::set<std::string> without;

  // Throws on an interrupt, and where each try is killed from outside.
  Probed run(const Steps& steps, int tries = kTriesWhenKilled) const;
  // One whose output holds the dynamic linker's trace.
  Prober tracing() const;
  // What another program prints. Empty where it is not installed or fails.
  std::string outputOf(const std::string& program, const std::vector<std::string>& arguments) const;
};

// The result of `work` for each item.
template <class Item>
auto sideBySide(const std::vector<Item>& items, const auto& work) {
  constexpr size_t kMostAtOnce = 16;
  using Result = decltype(work(items.front()));
  std::vector<std::future<Result>> started;
  for (const Item& item : items) {
    if (started.size() >= kMostAtOnce) started[started.size() - kMostAtOnce].wait();
    started.push_back(std::async(std::launch::async, [&work, &item] { return work(item); }));
  }
  std::vector<Result> results;
  for (auto& one : started) results.push_back(one.get());
  return results;
}

}  // namespace clgate::doctor
