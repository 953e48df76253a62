// What a loader looks for in a driver. Every object of the real driver points to that driver's dispatch
// table, so faults are planted in the table, and no object needs a wrapper.
#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <map>
#include <sstream>

#include "tests/faulty_driver/fault.hpp"

namespace faulty {
namespace {

cl_icd_dispatch realTable;
cl_icd_dispatch* driversTable = nullptr;
cl_platform_id driversPlatform = nullptr;

auto& faults() {
  static std::map<std::string, void (*)(const std::string&)> byName;
  return byName;
}

std::string variable(const char* name) { return std::getenv(name) == nullptr ? "" : std::getenv(name); }

// A test must never pass because its fault was not planted.
[[noreturn]] void giveUp(const std::string& why) {
  std::fprintf(stderr, "faulty driver: %s\n", why.c_str());
  std::abort();
}

void adoptTable(cl_platform_id platform) {
  driversPlatform = platform;
  driversTable = *reinterpret_cast<cl_icd_dispatch**>(platform);
  realTable = *driversTable;
  const size_t intoPage = reinterpret_cast<uintptr_t>(driversTable) % getpagesize();
  if (mprotect(reinterpret_cast<char*>(driversTable) - intoPage, intoPage + sizeof realTable,
               PROT_READ | PROT_WRITE) != 0) {
    giveUp("the dispatch table cannot be written");
  }
}

void plantFaults() {
  std::istringstream list(variable("CLGATE_FAULT"));
  for (std::string fault; std::getline(list, fault, ',');) {
    const std::string name = fault.substr(0, fault.find('='));
    if (!faults().contains(name)) giveUp("no fault is named " + name);
    faults().at(name)(fault.substr(std::min(name.size() + 1, fault.size())));
  }
}

cl_platform_id faultyPlatform() {
  static auto* const platform = [] {
    void* library = dlopen(variable("CLGATE_REAL_DRIVER").c_str(), RTLD_LAZY | RTLD_LOCAL);
    if (library == nullptr) giveUp(dlerror());
    const auto lookUp =
        reinterpret_cast<void* (*)(const char*)>(dlsym(library, "clGetExtensionFunctionAddress"));
    cl_platform_id first = nullptr;
    reinterpret_cast<clIcdGetPlatformIDsKHR_fn>(lookUp("clIcdGetPlatformIDsKHR"))(1, &first, nullptr);
    if (first == nullptr) giveUp("the real driver has no platform");
    adoptTable(first);
    plantFaults();
    return first;
  }();
  return platform;
}

cl_int listPlatforms(cl_uint capacity, cl_platform_id* platforms, cl_uint* count) {
  if (capacity > 0 && platforms != nullptr) *platforms = faultyPlatform();
  if (count != nullptr) *count = 1;
  return CL_SUCCESS;
}

cl_int platformInfo(cl_platform_id platform, cl_platform_info name, size_t size, void* value,
                    size_t* returned) {
  return planted().clGetPlatformInfo(platform, name, size, value, returned);
}

}  // namespace

const cl_icd_dispatch& real() { return realTable; }
cl_icd_dispatch& planted() { return *driversTable; }
cl_platform_id realPlatform() { return driversPlatform; }

bool registerFault(const char* name, void (*plant)(const std::string&)) {
  return faults().emplace(name, plant).second;
}

}  // namespace faulty

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" __attribute__((visibility("default"))) void* clGetExtensionFunctionAddress(const char* name) {
  if (std::string_view(name) == "clIcdGetPlatformIDsKHR")
    return reinterpret_cast<void*>(faulty::listPlatforms);
  return std::string_view(name) == "clGetPlatformInfo" ? reinterpret_cast<void*>(faulty::platformInfo)
                                                       : nullptr;
}
