// How the hooks get between a program and its drivers.
//
// A loader that has layers makes the library one. Any other loader opens it as one more driver. It then
// offers no platform, and puts the hooks into the real drivers' own tables, to which each of their objects
// points.
#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstring>
#include <fstream>
#include <mutex>
#include <utility>

#include "capture/devices.hpp"
#include "capture/kernels.hpp"
#include "capture/launches.hpp"
#include "capture/memory.hpp"
#include "capture/programs.hpp"
#include "capture/spool.hpp"
#include "core/functions/drivers.hpp"
#include "core/system/inspect.hpp"
#include "core/system/vendor_files.hpp"

namespace clgate::capture {
namespace {

constexpr size_t kLayerSlot = 0;

struct PatchedTable {
  Table* table;
  size_t bytes;
};

// In the order of their slots, which follow the layer's.
std::vector<PatchedTable>& patchedTables = *new std::vector<PatchedTable>;
std::recursive_mutex attachMutex;
bool isAttached = false;

void installHooks(Table& table, size_t slot) {
  std::vector groups{deviceHooks(), launchHooks()};
  if (writesCases()) groups.insert(groups.end(), {programHooks(), kernelHooks(), memoryHooks(), waitHooks()});
  for (const Hooks& group : groups) {
    for (const Hook& hook : group) hook(table, slot);
  }
}

// An older driver's table ends early, and other data follows it.
size_t tableBytesFor(const std::string& platformVersion) {
  const std::array<std::pair<const char*, size_t>, 5> firstEntries{{
      {"OpenCL 1.2", offsetof(Table, clCreateSubDevices)},
      {"OpenCL 2.0", offsetof(Table, clCreateCommandQueueWithProperties)},
      {"OpenCL 2.1", offsetof(Table, clCloneKernel)},
      {"OpenCL 2.2", offsetof(Table, clSetProgramReleaseCallback)},
      {"OpenCL 3.0", offsetof(Table, clCreateBufferWithProperties)},
  }};
  for (const auto& [version, offset] : firstEntries) {
    if (platformVersion < version) return offset;
  }
  return sizeof(Table);
}

void patchTableOf(cl_platform_id platform) {
  Table* table = *reinterpret_cast<Table**>(platform);
  const size_t slot = patchedTables.size() + 1;
  if (slot == kMostTables || std::ranges::count(patchedTables, table, &PatchedTable::table) > 0) return;
  const size_t bytes = tableBytesFor(queryText(table->clGetPlatformInfo, platform, CL_PLATFORM_VERSION));
  const size_t intoPage = reinterpret_cast<uintptr_t>(table) % getpagesize();
  if (mprotect(reinterpret_cast<char*>(table) - intoPage, intoPage + bytes, PROT_READ | PROT_WRITE) != 0)
    return;
  std::memcpy(&nextTables.at(slot), table, bytes);
  patchedTables.push_back({table, bytes});
  installHooks(*table, slot);
}

void patchDriver(const std::string& library) {
  if (library.empty()) return;
  void* opened = dlopen(library.c_str(), RTLD_LAZY | RTLD_LOCAL);
  if (opened != nullptr) {
    std::ranges::for_each(platformsOfDriver(opened), patchTableOf);
  } else if (const char* why = dlerror()) {
    note({.what = watch::Seen::broken_driver, .device = {library}, .text = why});
  }
}

// CUDA's loader cuts this variable short as it reads it, and the program's children would not be watched.
void stayInListOfDrivers() {
  Dl_info own{};
  dladdr(&isAttached, &own);
  const std::string listed = variable("OCL_ICD_FILENAMES").value_or("");
  if (!listed.empty() && !listed.ends_with(own.dli_fname))
    setenv("OCL_ICD_FILENAMES", (listed + ":" + own.dli_fname).c_str(), 1);
}

// The loader has opened those that OCL_ICD_FILENAMES lists. It may not have come to the vendor files yet.
void patchDrivers() {
  for (const LoadedPlatform& loaded : loadedPlatforms()) patchTableOf(loaded.platform);
  for (const fs::path& folder :
       findDriverSources(LoaderRules::either, kUsualVendorFolder, variable).folders) {
    for (const fs::path& file : entriesOf(folder, "*.icd")) {
      std::string library;
      std::getline(std::ifstream(file), library);
      patchDriver(library);
    }
  }
  stayInListOfDrivers();
}

// False where the program is not being watched, or the hooks are in place already.
bool beginAttaching() {
  if (!isWatched() || std::exchange(isAttached, true)) return false;
  quietly([] { note({watch::Seen::loader}); });
  return true;
}

cl_int listNoPlatform(cl_uint /*capacity*/, cl_platform_id* /*platforms*/, cl_uint* count) {
  const std::scoped_lock lock(attachMutex);
  if (beginAttaching()) quietly(patchDrivers);
  if (count != nullptr) *count = 0;
  return CL_PLATFORM_NOT_FOUND_KHR;
}

// ocl-icd passes over a driver that lacks this function.
cl_int describeNoPlatform(cl_platform_id /*platform*/, cl_platform_info /*what*/, size_t /*size*/,
                          void* /*value*/, size_t* /*returned*/) {
  return CL_INVALID_PLATFORM;
}

// A loader fills in each entry that is null.
const Table& layerOver(const Table& target, size_t entries) {
  static Table layer{};
  static std::once_flag once;
  std::call_once(once, [&] {
    const std::scoped_lock lock(attachMutex);
    if (!isWatched()) return;
    beginAttaching();
    // The loader has opened the library as a driver too. A layer also sees drivers that have no table.
    for (size_t i = 0; i < patchedTables.size(); ++i)
      std::memcpy(patchedTables[i].table, &nextTables.at(i + 1), patchedTables[i].bytes);
    std::memcpy(&nextTables[kLayerSlot], &target, entries * sizeof(void*));
    installHooks(layer, kLayerSlot);
  });
  return layer;
}

}  // namespace

void quietly(const std::function<void()>& work) noexcept try { work(); } catch (const std::exception&) {
  // A kernel whose state is then incomplete is left out, or fails its replay.
}

}  // namespace clgate::capture

#pragma GCC visibility push(default)
extern "C" {

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
void* clGetExtensionFunctionAddress(const char* name) {
  using namespace clgate::capture;
  if (std::string_view(name) == "clIcdGetPlatformIDsKHR") return reinterpret_cast<void*>(listNoPlatform);
  return std::string_view(name) == "clGetPlatformInfo" ? reinterpret_cast<void*>(describeNoPlatform)
                                                       : nullptr;
}

// CL/cl_layer.h declares these two, and older headers lack it.
cl_int clGetLayerInfo(cl_uint parameter, size_t size, void* value, size_t* returned) {
  constexpr cl_uint kLayerApiVersion = 0x4240;
  constexpr cl_uint kVersion = 100;
  if (parameter != kLayerApiVersion || (value != nullptr && size < sizeof kVersion)) return CL_INVALID_VALUE;
  if (value != nullptr) std::memcpy(value, &kVersion, sizeof kVersion);
  if (returned != nullptr) *returned = sizeof kVersion;
  return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint entries, const cl_icd_dispatch* target, cl_uint* ownEntries,
                   const cl_icd_dispatch** own) {
  *ownEntries = std::min<size_t>(entries, sizeof(cl_icd_dispatch) / sizeof(void*));
  *own = &clgate::capture::layerOver(*target, *ownEntries);
  return CL_SUCCESS;
}
}
#pragma GCC visibility pop
