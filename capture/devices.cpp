#include "capture/devices.hpp"

#include <mutex>

#include "capture/spool.hpp"
#include "core/functions/drivers.hpp"
#include "core/functions/functions.hpp"
#include "core/system/inspect.hpp"

namespace clgate::capture {
namespace {

using watch::Seen;

const std::string& boundPlatform = *new std::string(variable(watch::kPlatformVariable).value_or(""));
const size_t kBoundIndex = std::strtoul(variable(watch::kDeviceVariable).value_or("").c_str(), nullptr, 10);

bool isBound() { return !boundPlatform.empty(); }

std::string nameOf(const Table& next, cl_platform_id platform) {
  return queryText(next.clGetPlatformInfo, platform, CL_PLATFORM_NAME);
}

std::string typeText(cl_device_type type) {
  if (type == CL_DEVICE_TYPE_ALL || type == CL_DEVICE_TYPE_DEFAULT) return "any";
  if ((type & CL_DEVICE_TYPE_GPU) != 0) return "gpu";
  return (type & CL_DEVICE_TYPE_CPU) != 0 ? "cpu" : "accelerator";
}

// Null where it is not of this platform, or not of this type.
cl_device_id boundDevice(const Table& next, cl_platform_id platform, cl_device_type type) {
  cl_uint count = 0;
  next.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count);
  if (kBoundIndex >= count) return nullptr;
  std::vector<cl_device_id> all(count);
  next.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, count, all.data(), nullptr);
  cl_device_id device = all[kBoundIndex];
  const cl_device_type own =
      query<cl_device_type>(next.clGetDeviceInfo, device, CL_DEVICE_TYPE) | CL_DEVICE_TYPE_DEFAULT;
  return (own & type) != 0 && describe(next, device).platform == boundPlatform ? device : nullptr;
}

void noteNoSuchType(const Table& next, cl_platform_id platform, cl_device_type type) {
  if (platform != nullptr && isBound() && nameOf(next, platform) != boundPlatform) return;
  note({.what = Seen::no_such_type,
        .device = {.platform = platform == nullptr ? "" : nameOf(next, platform)},
        .text = typeText(type)});
}

cl_int listDevices(const Table& next, cl_platform_id platform, cl_device_type type, cl_uint capacity,
                   cl_device_id* devices, cl_uint* count) {
  cl_uint found = 0;
  // The driver answers an invalid call, also where the program is bound.
  cl_int code = next.clGetDeviceIDs(platform, type, capacity, devices,
                                    devices == nullptr || count != nullptr ? count : &found);
  if (code == CL_SUCCESS && count != nullptr) found = *count;
  quietly([&] {
    if (code == CL_SUCCESS && isBound()) {
      cl_device_id only = boundDevice(next, platform, type);
      found = only == nullptr ? 0 : 1;
      code = only == nullptr ? CL_DEVICE_NOT_FOUND : CL_SUCCESS;
      if (devices != nullptr) std::fill_n(devices, 1, only);
      if (count != nullptr) *count = found;
    }
    if (code == CL_DEVICE_NOT_FOUND) noteNoSuchType(next, platform, type);
    for (cl_uint i = 0; devices != nullptr && i < std::min(found, capacity); ++i)
      note({Seen::listed, describe(next, devices[i])});
  });
  return code;
}

cl_platform_id platformIn(const cl_context_properties* properties) {
  for (; properties != nullptr && *properties != 0; properties += 2) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the list holds it as a number
    if (*properties == CL_CONTEXT_PLATFORM) return reinterpret_cast<cl_platform_id>(properties[1]);
  }
  return nullptr;
}

cl_context noteContext(const Table& next, cl_context made, cl_int code, cl_int* callersCode) {
  if (callersCode != nullptr) *callersCode = code;
  quietly([&] {
    if (made == nullptr && code != CL_DEVICE_NOT_FOUND)
      note({.what = Seen::no_context, .text = codeName(code)});
    if (made == nullptr) return;
    for (cl_device_id device : queryAll<cl_device_id>(next.clGetContextInfo, made, CL_CONTEXT_DEVICES))
      note({Seen::context, describe(next, device)});
  });
  return made;
}

using ContextCallback = void(const char*, const void*, size_t, void*);

cl_context createFromType(const Table& next, const cl_context_properties* properties, cl_device_type type,
                          ContextCallback* callback, void* data, cl_int* callersCode) {
  cl_int code = CL_DEVICE_NOT_FOUND;
  cl_context made = nullptr;
  cl_device_id only = nullptr;
  if (isBound()) quietly([&] { only = boundDevice(next, platformIn(properties), type); });
  if (only != nullptr) made = next.clCreateContext(properties, 1, &only, callback, data, &code);
  if (!isBound()) made = next.clCreateContextFromType(properties, type, callback, data, &code);
  if (code == CL_DEVICE_NOT_FOUND) quietly([&] { noteNoSuchType(next, platformIn(properties), type); });
  return noteContext(next, made, code, callersCode);
}

}  // namespace

const watch::SeenDevice& describe(const Table& next, cl_device_id device) {
  static auto& known = *new std::map<cl_device_id, watch::SeenDevice>;
  static std::mutex mutex;
  if (const std::scoped_lock lock(mutex); known.contains(device)) return known.at(device);
  auto* platform = query<cl_platform_id>(next.clGetDeviceInfo, device, CL_DEVICE_PLATFORM);
  const watch::SeenDevice described{driverFileOf(platform), nameOf(next, platform),
                                    queryText(next.clGetDeviceInfo, device, CL_DEVICE_NAME),
                                    queryText(next.clGetDeviceInfo, device, CL_DRIVER_VERSION)};
  const std::scoped_lock lock(mutex);
  return known.try_emplace(device, described).first->second;
}

Hooks deviceHooks() {
  return {
      replacing<&Table::clGetDeviceIDs>(
          [](const Table& next, auto... all) { return listDevices(next, all...); }),
      replacing<&Table::clCreateContextFromType>(
          [](const Table& next, auto... all) { return createFromType(next, all...); }),
      replacing<&Table::clCreateContext>([](const Table& next, auto properties, cl_uint count, auto devices,
                                            auto callback, void* data, cl_int* callersCode) {
        cl_int code = CL_SUCCESS;
        cl_context made = next.clCreateContext(properties, count, devices, callback, data, &code);
        return noteContext(next, made, code, callersCode);
      }),
  };
}

}  // namespace clgate::capture
