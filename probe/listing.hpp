// The platforms and devices of the loader, or of one driver without the loader.
#pragma once

#include <vector>

#include "probe/calls.hpp"

namespace clgate::probe {

struct Platform {
  cl_platform_id id;
  const cl_icd_dispatch* table;
  std::vector<cl_device_id> devices;
};

std::vector<Platform> listThroughLoader(void* loader);
std::vector<Platform> listDriver(void* library);

Json describe(const Platform& platform);

}  // namespace clgate::probe
