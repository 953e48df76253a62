// Asks the drivers that this process has loaded for their platforms, as a loader does.
#pragma once

#include <CL/cl.h>

#include <string>
#include <vector>

namespace clgate {

// `library` is a handle from dlopen. Empty for a library that is no driver.
std::vector<cl_platform_id> platformsOfDriver(void* library);

struct LoadedPlatform {
  std::string file;
  cl_platform_id platform;
};

// In the order in which their libraries were loaded, so a driver that wraps another comes before it.
std::vector<LoadedPlatform> loadedPlatforms();

// The file of the first loaded library that offers the platform; empty where none does.
std::string driverFileOf(cl_platform_id platform);

}  // namespace clgate
