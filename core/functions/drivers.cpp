#include "core/functions/drivers.hpp"

#include <CL/cl_ext.h>
#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <filesystem>

namespace clgate {
namespace {

// dlsym would also find it in a dependency, such as the loader, or find a variable of that name.
void* ownFunction(void* library, const char* name) {
  void* address = dlsym(library, name);
  link_map* own = nullptr;
  link_map* holder = nullptr;
  ElfW(Sym)* symbol = nullptr;
  Dl_info unused{};
  if (address == nullptr || dlinfo(library, RTLD_DI_LINKMAP, &own) != 0) return nullptr;
  dladdr1(address, &unused, reinterpret_cast<void**>(&holder), RTLD_DL_LINKMAP);
  dladdr1(address, &unused, reinterpret_cast<void**>(&symbol), RTLD_DL_SYMENT);
  return holder == own && symbol != nullptr && ELF64_ST_TYPE(symbol->st_info) == STT_FUNC ? address : nullptr;
}

std::vector<std::string> loadedFiles() {
  std::vector<std::string> files;
  dl_iterate_phdr(
      [](dl_phdr_info* loaded, size_t, void* list) {
        static_cast<std::vector<std::string>*>(list)->emplace_back(loaded->dlpi_name);
        return 0;
      },
      &files);
  return files;
}

}  // namespace

std::vector<cl_platform_id> platformsOfDriver(void* library) {
  const auto lookUp =
      reinterpret_cast<void* (*)(const char*)>(ownFunction(library, "clGetExtensionFunctionAddress"));
  const auto list = reinterpret_cast<clIcdGetPlatformIDsKHR_fn>(
      lookUp == nullptr ? nullptr : lookUp("clIcdGetPlatformIDsKHR"));
  cl_uint count = 0;
  if (list == nullptr || list(0, nullptr, &count) != CL_SUCCESS || count == 0) return {};
  std::vector<cl_platform_id> platforms(count);
  return list(count, platforms.data(), nullptr) == CL_SUCCESS ? platforms : std::vector<cl_platform_id>{};
}

std::vector<LoadedPlatform> loadedPlatforms() {
  std::vector<LoadedPlatform> all;
  for (const std::filesystem::path file : loadedFiles()) {
    // A loader passes the question on to a driver.
    if (file.empty() || file.filename().string().starts_with("libOpenCL")) continue;
    void* library = dlopen(file.c_str(), RTLD_LAZY | RTLD_NOLOAD);
    if (library == nullptr) continue;
    for (cl_platform_id platform : platformsOfDriver(library)) all.push_back({absolute(file), platform});
    dlclose(library);
  }
  return all;
}

std::string driverFileOf(cl_platform_id platform) {
  const auto all = loadedPlatforms();
  const auto found = std::ranges::find(all, platform, &LoadedPlatform::platform);
  return found == all.end() ? "" : found->file;
}

}  // namespace clgate
