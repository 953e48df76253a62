// What the capture library (capture/) sees a program do with OpenCL, and the variables that steer it.
#pragma once

#include <vector>

#include "core/system/names.hpp"
#include "core/system/process.hpp"

namespace clgate::watch {

// The folder in which each process writes its sightings. Without it, the library does nothing.
inline constexpr const char* kFolderVariable = "CLGATE_WATCH_FOLDER";
// Where they are set, the program gets only one device: that with this index in the platform of this name.
inline constexpr const char* kPlatformVariable = "CLGATE_WATCH_PLATFORM";
inline constexpr const char* kDeviceVariable = "CLGATE_WATCH_DEVICE";
// Where they are set, launches are written as cases into this folder, within these limits.
inline constexpr const char* kCasesVariable = "CLGATE_WATCH_CASES";
inline constexpr const char* kLaunchesVariable = "CLGATE_WATCH_LAUNCHES";
inline constexpr const char* kMegabytesVariable = "CLGATE_WATCH_MEGABYTES";

// Below the folder of the cases.
inline constexpr const char* kProgramsFolder = "programs";
inline constexpr const char* kDataFolder = "data";

enum class Seen {
  // A loader has loaded the library.
  loader,
  // A registered driver does not load in this process. The text says why.
  broken_driver,
  // The program was told of the device.
  listed,
  // It asked a platform for a type of device that it does not have. The text names the type.
  no_such_type,
  context,
  // The text names the error.
  no_context,
  // The kernel's launch was accepted.
  launch,
  // A launch was written as a case, which the text names.
  draft,
  // One could not be. The text says why.
  left_out,
};

constexpr auto namesOf(Seen) {
  return std::array{"loader",     "broken_driver", "listed", "no_such_type", "context",
                    "no_context", "launch",        "draft",  "left_out"};
}

struct SeenDevice {
  // The driver's file.
  std::string library;
  std::string platform;
  std::string name;
  std::string driverVersion;

  auto operator<=>(const SeenDevice&) const = default;  // NOLINT(modernize-use-nullptr): a false report
};

struct Sighting {
  Seen what = Seen::loader;
  SeenDevice device;
  // A kernel's name, and a digest that tells it from one of that name in another program.
  std::string kernel;
  std::string kernelId;
  std::string text;
  // Of a draft: among those of one kernel, the lowest are the most worth keeping.
  int rank = 0;
};

std::string lineOf(const Sighting& sighting);
fs::path sightingsFile(const fs::path& folder, pid_t process);
// Those of each process, in their order. A line that a crash has cut short is passed over.
std::vector<Sighting> readSightings(const fs::path& folder);
std::vector<Sighting> only(Seen what, std::vector<Sighting> sightings);

// The path of the capture library. Throws where it is not installed.
fs::path library();

// Has a loader load the library, and leaves the drivers and their order as they are. ocl-icd takes it as a
// layer, and CUDA's loader, which has no layers, as one more driver.
Environment environmentFor(const fs::path& folder);

// Makes `folder`, and gives the variables with which any loader sees these libraries and no others.
Environment onlyDrivers(const std::vector<std::string>& libraries, const fs::path& folder);

}  // namespace clgate::watch
