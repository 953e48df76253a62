#include "core/system/vendor_files.hpp"

#include "core/system/inspect.hpp"
#include "core/system/text.hpp"

namespace clgate {

DriverSources findDriverSources(LoaderRules rules, const fs::path& usualFolder,
                                const LoaderSettings& setting) {
  DriverSources sources{.listedLibraries = splitAt(setting("OCL_ICD_FILENAMES").value_or(""), ':')};
  const auto vendors = setting("OCL_ICD_VENDORS");
  const auto vendorPath = setting("OPENCL_VENDOR_PATH");
  if (rules == LoaderRules::khronos) {
    sources.folders.emplace_back(vendors.value_or(vendorPath.value_or(usualFolder)));
    return sources;
  }

  // ocl-icd passes over a variable that is empty, and also takes one vendor file or one library.
  const bool isEither = rules == LoaderRules::either;
  const std::string chosen = vendors.value_or("");
  const fs::path folder = vendorPath.value_or("").empty() ? usualFolder : fs::path(*vendorPath);
  std::error_code absent;
  const bool looksLikeLibrary =
      !chosen.ends_with('/') && (isThere(chosen) || chosen.find(".so") != std::string::npos);
  if (chosen.empty()) {
    // Khronos' loader ignores OPENCL_VENDOR_PATH.
    if (isEither && folder != usualFolder) sources.folders.push_back(usualFolder);
    sources.folders.push_back(folder);
  } else if (!fs::is_directory(chosen, absent) && chosen.ends_with(".icd")) {
    const bool isInFolder = chosen.find('/') == std::string::npos && isThere(folder / chosen);
    if (isEither || isInFolder) sources.files.push_back(folder / chosen);
    if (isEither || !isInFolder) sources.files.emplace_back(chosen);
  } else if (!fs::is_directory(chosen, absent) && (isEither || looksLikeLibrary)) {
    sources.chosenLibrary = chosen;
  } else {
    sources.folders.emplace_back(chosen);
  }
  return sources;
}

}  // namespace clgate
