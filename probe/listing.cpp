#include "probe/listing.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "core/functions/pci_address.hpp"

namespace clgate::probe {
namespace {

using PlatformLister = Entry<decltype(cl_icd_dispatch::clGetPlatformIDs)>;

// `none` is the code that says that there are no such objects. ocl-icd repeats a driver that is named twice.
template <class Handle>
std::vector<Handle> distinctHandles(const auto& getIds, cl_int none, auto... subject) {
  cl_uint count = 0;
  const cl_int code = getIds.attempt(subject..., 0U, nullptr, &count);
  if (code != none) getIds.check(code);
  if (code == none || count == 0) return {};
  std::vector<Handle> all(count);
  getIds.must(subject..., count, all.data(), nullptr);
  std::vector<Handle> distinct;
  for (Handle handle : all) {
    if (std::ranges::count(distinct, handle) == 0) distinct.push_back(handle);
  }
  return distinct;
}

// Without a table, each platform's own is used: every object of a driver starts with a pointer to it.
std::vector<Platform> listPlatforms(const PlatformLister& getIds, const cl_icd_dispatch* table) {
  announceLink(Link::platform);
  const auto ids = distinctHandles<cl_platform_id>(getIds, CL_PLATFORM_NOT_FOUND_KHR);
  announceLink(Link::device);
  std::vector<Platform> platforms;
  for (cl_platform_id id : ids) {
    const cl_icd_dispatch* functions = table != nullptr ? table : *reinterpret_cast<cl_icd_dispatch**>(id);
    platforms.push_back(
        {id, functions,
         distinctHandles<cl_device_id>(CLGATE_ENTRY(*functions, clGetDeviceIDs), CL_DEVICE_NOT_FOUND, id,
                                       cl_device_type{CL_DEVICE_TYPE_ALL})});
  }
  return platforms;
}

std::string addressOf(const cl_icd_dispatch& table, cl_device_id device) {
  const auto info = CLGATE_ENTRY(table, clGetDeviceInfo);
  const std::string extensions = info.text(device, CL_DEVICE_EXTENSIONS);
  if (extensions.find("cl_khr_pci_bus_info") != std::string::npos)
    return pciAddressOf(info.value<cl_device_pci_bus_info_khr>(device, CL_DEVICE_PCI_BUS_INFO_KHR));
  const bool isGpu = (info.value<cl_device_type>(device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU) != 0;
  if (isGpu && extensions.find("cl_amd_device_attribute_query") != std::string::npos)
    return pciAddressOf(info.value<AmdTopology>(device, CL_DEVICE_TOPOLOGY_AMD));
  return "";
}

Json describeDevice(const cl_icd_dispatch& table, cl_device_id device) {
  const auto info = CLGATE_ENTRY(table, clGetDeviceInfo);
  return {{"name", info.text(device, CL_DEVICE_NAME)},
          {"driver_version", info.text(device, CL_DRIVER_VERSION)},
          {"is_cpu", (info.value<cl_device_type>(device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU) != 0},
          {"vendor_id", info.value<cl_uint>(device, CL_DEVICE_VENDOR_ID)},
          {"pci_address", addressOf(table, device)}};
}

}  // namespace

std::vector<Platform> listThroughLoader(void* loader) {
  static cl_icd_dispatch exports{};
#define FIND(function) \
  exports.function = reinterpret_cast<decltype(exports.function)>(dlsym(loader, #function))
  FIND(clGetPlatformIDs);
  FIND(clGetPlatformInfo);
  FIND(clGetDeviceIDs);
  FIND(clGetDeviceInfo);
  FIND(clCreateContext);
  FIND(clCreateCommandQueue);
  FIND(clCreateProgramWithSource);
  FIND(clBuildProgram);
  FIND(clGetProgramBuildInfo);
  FIND(clCreateKernel);
  FIND(clCreateBuffer);
  FIND(clSetKernelArg);
  FIND(clEnqueueNDRangeKernel);
  FIND(clEnqueueReadBuffer);
#undef FIND
  return listPlatforms(CLGATE_ENTRY(exports, clGetPlatformIDs), &exports);
}

std::vector<Platform> listDriver(void* library) {
  const Entry<void* (*)(const char*)> lookUp{
      "clGetExtensionFunctionAddress",
      reinterpret_cast<void* (*)(const char*)>(dlsym(library, "clGetExtensionFunctionAddress"))};
  if (lookUp.function == nullptr) fail("it is no OpenCL driver, as it lacks clGetExtensionFunctionAddress");
  // A driver may look for its devices already here.
  announceLink(Link::platform);
  void* getIds = lookUp.attempt("clIcdGetPlatformIDsKHR");
  return listPlatforms(
      {"clIcdGetPlatformIDsKHR", reinterpret_cast<decltype(PlatformLister::function)>(getIds)}, nullptr);
}

Json describe(const Platform& platform) {
  const auto info = CLGATE_ENTRY(*platform.table, clGetPlatformInfo);
  Json devices = Json::array();
  for (cl_device_id device : platform.devices) devices.push_back(describeDevice(*platform.table, device));
  return {{"name", info.text(platform.id, CL_PLATFORM_NAME)},
          {"version", info.text(platform.id, CL_PLATFORM_VERSION)},
          {"devices", devices}};
}

}  // namespace clgate::probe
