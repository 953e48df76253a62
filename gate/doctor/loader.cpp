#include "gate/doctor/loader.hpp"

#include <fmt/format.h>

#include "core/records/probe_protocol.hpp"
#include "core/system/vendor_files.hpp"
#include "gate/doctor/clue.hpp"
#include "gate/doctor/system.hpp"

namespace clgate::doctor {
namespace {

// A larger libOpenCL.so.1 is a vendor's whole driver.
constexpr size_t kMostLoaderBytes = 8 << 20;

constexpr std::array kLoaderVariables{"OCL_ICD_VENDORS",      "OCL_ICD_FILENAMES", "OPENCL_VENDOR_PATH",
                                      "OPENCL_LAYERS",        "OPENCL_LAYER_PATH", "OCL_ICD_DEFAULT_PLATFORM",
                                      "OCL_ICD_PLATFORM_SORT"};

// A loader that was built for another prefix has its folder there.
fs::path folderNamedIn(const std::string& bytes) {
  const size_t at = bytes.find(kUsualVendorFolder);
  const size_t start = at == std::string::npos ? at : bytes.rfind('\0', at) + 1;
  if (start == at || bytes[start] != '/') return systemPath(kUsualVendorFolder);
  return bytes.substr(start, at - start) + kUsualVendorFolder;
}

}  // namespace

std::optional<std::string> Loader::setting(const std::string& name) const {
  return std::ranges::count(ignores, name) > 0 ? std::nullopt : variable(name);
}

Steps Loader::open(const std::string& library) const {
  using namespace probe_protocol;
  if (kind == LoaderKind::none) return {kOpen, library};
  return {kLoader, kind == LoaderKind::khronos ? kOpenNow : kOpen, library};
}

Loader loaderFrom(const std::string& path, const std::string& bytes) {
  Loader loader{.kind = LoaderKind::unknown, .path = path, .usualFolder = folderNamedIn(bytes)};
  if (contains(bytes, "OCL_ICD_FILENAMES")) loader.kind = LoaderKind::khronos;
  if (contains(bytes, "OCL Icd free software")) loader.kind = LoaderKind::ocl_icd;
  for (const char* known : kLoaderVariables)
    (contains(bytes, known) ? loader.obeys : loader.ignores).emplace_back(known);
  return loader;
}

Loader findLoader(const Prober& prober) {
  const Probed probed = prober.run({probe_protocol::kLoader});
  if (probed.broken) return {.error = probed.broken->what, .usualFolder = systemPath(kUsualVendorFolder)};
  const std::string& path = probed.opened.at(0);
  std::error_code unreadable;
  const size_t size = std::min<uintmax_t>(fs::file_size(path, unreadable), kMostLoaderBytes);
  return loaderFrom(path, startOf(path, size).value_or(""));
}

std::vector<Diagnosis> checkLoader(const Loader& loader) {
  if (loader.kind == LoaderKind::none) {
    return {diagnosed(
        Severity::broken, Link::loader, "no OpenCL loader: " + loader.error,
        {{.step = "install one (ocl-icd-libopencl1 on Debian and Ubuntu, ocl-icd on Fedora), and check that "
                  "no broken libOpenCL.so.1 comes before it on LD_LIBRARY_PATH"}})};
  }
  std::vector<Diagnosis> findings;
  for (const std::string& ignored : loader.ignores) {
    if (!variable(ignored)) continue;
    const bool namesDrivers = ignored == "OCL_ICD_FILENAMES";
    findings.push_back(diagnosed(
        Severity::warning, Link::loader, fmt::format("{} is set, but this loader ignores it", ignored),
        {{.observed = assignment(ignored)},
         {fmt::format("{} ({}) does not read it", loader.path, name(loader.kind)),
          "it was set for another loader",
          namesDrivers ? "name each of these libraries in a vendor file, or put Khronos' loader first on "
                         "LD_LIBRARY_PATH"
                       : "unset it, or put the loader that it was meant for first on LD_LIBRARY_PATH"}}));
  }
  return findings;
}

}  // namespace clgate::doctor
